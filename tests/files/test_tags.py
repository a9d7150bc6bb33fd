from datetime import date

import av
import mutagen
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mutagen import apev2, id3

from playlistgen.domain import is_spoken_genre
from playlistgen.files.tags.lyrics import parse_lyrics, read_lyrics
from playlistgen.files.tags.raw import read_raw_tags
from playlistgen.files.tags.reading import year_in

from support.music import read_tags, tone, write


def with_frames(path, *frames):
    write(path, tone(440, 0.3))
    tags = id3.ID3()
    for frame in frames:
        tags.add(frame)
    tags.save(path)
    return path


def with_comments(path, comments):
    file = mutagen.File(write(path, tone(440, 0.3)))
    file.update(comments)
    file.save()
    return path


@pytest.mark.parametrize(
    ("player", "values"),
    [
        ("Windows Media Player 9 Series", (0, 1, 64, 128, 196, 255)),
        ("MusicBee", (0, 1, 64, 128, 196, 255)),
        ("quodlibet@lists.sacredchao.net", (0, 51, 102, 153, 204, 255)),
        ("traktor@native-instruments.de", (0, 51, 102, 153, 204, 255)),
    ],
)
def test_popularimeters_give_stars_and_plays(tmp_path, player, values):
    found = [read_tags(with_frames(tmp_path / "a.mp3", id3.POPM(player, value, count=12))) for value in values]
    assert [tags.rating for tags in found] == [None, 1, 2, 3, 4, 5]
    assert {tags.plays for tags in found} == {12}


def test_counters_that_hold_the_same_plays_are_not_added(tmp_path):
    frames = id3.PCNT(30), id3.POPM("x", 0, count=28), id3.TXXX(3, "FMPS_Playcount", "30.0")
    assert read_tags(with_frames(tmp_path / "a.mp3", *frames)).plays == 30


@pytest.mark.parametrize(
    ("name", "comments", "stars"),
    [
        ("a.flac", {"RATING": "4"}, 4),
        ("a.flac", {"rating": "1"}, 1),
        ("a.flac", {"RATING": "20"}, 1),
        ("a.flac", {"RATING": "100"}, 5),
        ("a.flac", {"RATING": "0"}, None),
        ("a.flac", {"RATING": "great"}, None),
        ("a.flac", {"RATING": "-1"}, None),
        ("a.flac", {"FMPS_RATING": "0,6"}, 3),
        ("a.flac", {"FMPS_RATING": "1.0"}, 5),
        ("a.flac", {"RATING:quodlibet@lists.sacredchao.net": "0.8"}, 4),
        ("a.m4a", {"rate": "60"}, 3),
        ("a.m4a", {"----:com.apple.iTunes:FMPS_Rating": b"0.4"}, 2),
        ("a.m4a", {"rtng": [1]}, None),  # explicit words, not stars
    ],
)
def test_ratings_on_every_scale(tmp_path, name, comments, stars):
    assert read_tags(with_comments(tmp_path / name, comments)).rating == stars


@given(
    st.dates(date(1900, 1, 1), date(2049, 12, 31)),
    st.sampled_from(["%Y", "%Y-%m-%d", "%d-%m-%Y", "%Y%m%d", "%m/%d/%Y", "%d.%m.%Y", "%B %d, %Y", "%Y-%m-%dT08:00Z"]),
)
def test_any_usual_date_gives_its_year(day, spelling):
    assert year_in(day.strftime(spelling)) == day.year


@pytest.mark.parametrize(
    ("name", "container", "codec"),
    [("a.wav", "wav", "pcm_s16le"), ("a.mka", "matroska", "flac"), ("a.oga", "ogg", "flac"), ("a.mp4", "mp4", "aac")],
)
def test_tags_are_found_wherever_the_format_keeps_them(tmp_path, name, container, codec):
    with av.open(str(tmp_path / name), "w", container) as file:
        file.metadata.update(title="Dawn", artist="Åse", album="Fjord", date="1987")
        stream = file.add_stream(codec, 22050, layout="mono")
        frame = av.AudioFrame.from_ndarray(tone(440, 1)[None].astype("float32"), "flt", "mono")
        frame.rate, frame.pts = 22050, 0
        file.mux([*stream.encode(frame), *stream.encode(None)])
    tags = read_tags(tmp_path / name)
    assert (tags.title, tags.artist, tags.album, tags.year) == ("Dawn", "Åse", "Fjord", 1987)


def test_foreign_kinds_of_tag_fill_in_what_the_own_kind_lacks(tmp_path):
    path = with_frames(tmp_path / "a.mp3", id3.TIT2(3, "Own"))
    foreign = apev2.APEv2()
    foreign.update({"Title": "Foreign", "Album Artist": ["One", "Two"]})
    foreign.save(path)
    assert (read_tags(path).title, read_tags(path).album_artist) == ("Own", "One; Two")
    for name in ("b.flac", "c.aac"):
        assert read_tags(with_frames(tmp_path / name, id3.TIT2(3, "In ID3"))).title == "In ID3"


@pytest.mark.parametrize(
    ("comments", "speech"),
    [
        ({"genre": "Audio Book"}, True),
        ({"genre": "Comedy; Podcast"}, True),
        ({"releasetype": "audiobook"}, True),
        ({"genre": "Speedcore"}, False),
    ],
)
def test_tags_tell_speech(tmp_path, comments, speech):
    tags = read_tags(with_comments(tmp_path / "a.flac", comments))
    assert (tags.speech or is_spoken_genre(tags.genre)) == speech


@pytest.mark.parametrize(
    "comments",
    [{"title": "Symphony No. 5: II. Andante"}, {"work": "Symphony No. 5", "movementname": "Andante", "movement": "2"}],
)
def test_a_movement_knows_its_work(tmp_path, comments):
    tags = read_tags(with_comments(tmp_path / "a.flac", comments))
    assert (tags.work, tags.movement) == ("Symphony No. 5", "II. Andante")


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_timed_lyrics_beside_a_song_come_before_plain_ones_in_it(tmp_path, encoding, line_end):
    path = with_frames(tmp_path / "Song.mp3", id3.USLT(3, "eng", "", "plain\nwords"))
    assert read_lyrics(path, "cp1252").lines == ("plain", "words")
    lines = ["[ar:Åse]", "[offset:+500]", "[00:02.50][01:00.5]Refrain é", "", "[00:10]<00:10.2>Verse"]
    (tmp_path / "song.LRC").write_bytes(line_end.join(lines).encode(encoding))
    lyrics = read_lyrics(path, "cp1252")
    assert (lyrics.lines, lyrics.times) == (("Refrain é", "Verse", "Refrain é"), (2, 9.5, 60))


def test_a_line_without_a_time_goes_with_the_one_above():
    lyrics = parse_lyrics("[encoding:utf-8]\nWords by Oda\n[00:02][00:09]Sun\n(Sol)\n\n[00:05]Road\n[Chorus: both]")
    assert lyrics.lines == ("Words by Oda", "Sun", "(Sol)", "Road", "[Chorus: both]", "Sun", "(Sol)")
    assert lyrics.times == (0, 2, 2, 5, 5, 9, 9)


@given(st.text("[]<>:.0123456789a \n"))
def test_any_lyrics_are_plain_or_in_order(text):
    lyrics = parse_lyrics(text)
    assert list(lyrics.times) == sorted(lyrics.times)
    assert len(lyrics.times) in (0, len(lyrics.lines))


@pytest.mark.parametrize("text", ["21-03-1987", "19870321", "1987/03/21", "March 21, 1987", "03211987"])
@pytest.mark.parametrize(("version", "frame"), [(3, b"TYER"), (4, b"TDRC")])
def test_id3_dates_outside_the_standard(tmp_path, version, frame, text):
    id3.delete(path := write(tmp_path / "a.mp3", tone(440, 0.3)))
    body = frame + (len(text) + 1).to_bytes(4) + bytes(3) + text.encode()
    path.write_bytes(b"ID3" + bytes([version, 0, 0]) + len(body).to_bytes(4) + body + path.read_bytes())
    assert read_tags(path).year == 1987


def test_riff_info_in_an_old_encoding(tmp_path):
    path = write(tmp_path / "a.wav", tone(440, 0.3))
    info = b"INFOIART" + (6).to_bytes(4, "little") + "Кино".encode("cp1251") + bytes(2)
    body = path.read_bytes()[8:] + b"LIST" + len(info).to_bytes(4, "little") + info
    path.write_bytes(b"RIFF" + len(body).to_bytes(4, "little") + body)
    raw = read_raw_tags(path, "cp1251")
    assert (raw.first("ARTIST"), raw.old_text) == ("Кино", True)
