from contextlib import closing, suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playlistgen.app.playback.jukebox import Jukebox
from playlistgen.app.playlists.importing import resolve
from playlistgen.domain import InputError, Tags
from playlistgen.files import cue
from playlistgen.files.playlists import write_playlist

from support.listener import listen_counts
from support.music import tone, write
from support.speakers import Recording, wait_until

SHEET = """REM GENRE "Folk Rock"
REM DATE 1971
PERFORMER "Café Band"
TITLE "Whole"
FILE "C:\\rips\\album.wav" WAVE
  TRACK 01 AUDIO
    TITLE "One"
    INDEX 01 00:00:00
  TRACK 02 AUDIO
    TITLE "A "quoted" two"
    PERFORMER "Guest"
    INDEX 00 00:02:00
    INDEX 01 00:03:00
  TRACK 03 AUDIO
    INDEX 01 00:06:15
"""


@pytest.fixture
def album(tmp_path):
    write(tmp_path / "music/album.flac", tone(440, 9))
    (sheet := tmp_path / "music/Whole.CUE").write_text(SHEET, "utf-8")
    return sheet


def listed(library, sheet):
    report = library.new_scan([sheet.parent]).run(analyse=False)
    return sorted(library.songs(), key=lambda song: song.id), report


def test_an_album_in_one_file_appears_as_its_tracks(empty, album):
    empty.scan([album.parent], jobs=1)
    songs = sorted(empty.songs(), key=lambda song: song.track)
    assert [(s.title, s.artist, s.start, s.end, round(s.duration, 1), s.status) for s in songs] == [
        ("One", "Café Band", 0, 3, 3, "ready"),
        ('A "quoted" two', "Guest", 3, 6.2, 3.2, "ready"),
        ("Track 3", "Café Band", 6.2, None, 2.8, "ready"),
    ]
    assert {(s.album, s.genre, s.year) for s in songs} == {("Whole", "Folk Rock", 1971)}
    album.parent.rename(moved := album.parent.with_name("moved"))
    assert empty.scan([moved], jobs=1).analysed == 0
    assert [(s.path.parent, s.status) for s in empty.songs_by_id(s.id for s in songs)] == [(moved, "ready")] * 3


@pytest.mark.parametrize(
    "saved",
    [
        SHEET.replace("\n", "\r\n").encode("cp1252"),
        SHEET.replace("\n", "\r").encode("utf-8-sig"),
        SHEET.replace("\n", "\n\n").replace("  ", "\t").encode("utf-16"),
        SHEET.replace("TRACK", "track")
        .replace("INDEX 0", "Index ")
        .replace('"C:\\rips\\album.wav"', "ALBUM.ape")
        .encode(),
    ],
)
def test_sheets_as_they_are_really_saved(album, saved):
    arguments = (album.with_name("album.flac"), Tags("album", 9), [album.name])
    clean = cue.split(*arguments)
    album.write_bytes(saved)
    assert cue.split(*arguments) == clean
    assert len(clean[0]) == 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SHEET.replace("00:06:15", "00:16:15"), "past the end"),
        (SHEET.replace("00:06:15", "soon"), "“soon”, which is no time"),
        (SHEET.replace("INDEX 01 00:03:00", ""), "track 2 has no INDEX 01"),
        ("TRACK 1 AUDIO\n" * 1000, "more than 999 tracks"),
        ("REM" * 400_000, "larger than 1 MB"),
    ],
    ids=range(5),
)
def test_a_bad_sheet_is_explained_and_the_file_listed_whole(empty, album, text, cause):
    album.write_text(text, "utf-8")
    songs, report = listed(empty, album)
    ((path, reason),) = report.problems
    assert ([song.duration for song in songs], path, cause in reason) == ([9], album, True)


def test_an_edited_or_deleted_sheet_loses_no_song(empty, album):
    before, _ = listed(empty, album)
    empty.opinions.rate([before[2].id], 5)
    album.write_text(SHEET.replace("One", "First").split("  TRACK 03")[0], "utf-8")
    after, _ = listed(empty, album)
    assert [song.id for song in after] == [song.id for song in before]
    assert (after[0].title, after[1].end, after[2].status) == ("First", None, "offline")
    album.unlink()
    assert listed(empty, album)[0] == after


def test_a_sheet_for_separate_files_changes_nothing(empty, tmp_path):
    for name in "ab":
        write(tmp_path / f"music/{name}.flac", tone(440, 3), title=name)
    text = 'FILE "a.wav" WAVE\nTRACK 01 AUDIO\nINDEX 01 0:0:0\nTRACK 02 AUDIO\nINDEX 00 0:2:0\n'
    text += 'FILE "b.wav" WAVE\nINDEX 01 0:0:0'
    (sheet := tmp_path / "music/all.cue").write_text(text)
    songs, report = listed(empty, sheet)
    assert ([song.title for song in songs], report.problems) == (["a", "b"], [])


@pytest.mark.parametrize(("suffix", "order"), [(".m3u8", [2, 0, 1]), (".xspf", [2, 0, 1]), (".pls", [0, 1, 2])])
def test_tracks_survive_a_playlist_file(empty, album, tmp_path, suffix, order):
    songs = [listed(empty, album)[0][place] for place in order]
    write_playlist(tmp_path / f"list{suffix}", songs)
    assert resolve(empty, tmp_path / f"list{suffix}").song_ids == [song.id for song in songs]


def test_consecutive_tracks_play_without_a_break(speakers, empty, album):
    songs, _ = listed(empty, album)
    with closing(Jukebox(empty)) as jukebox, Recording() as recording:
        jukebox.set_order(carry_on=False)
        jukebox.play_list("Whole", [song.id for song in songs], 0)
        jukebox.wait()
        wait_until(lambda: not jukebox.state.playing)
    loud = np.flatnonzero(recording.levels() > 0.15)
    assert (len(loud) / 100, np.diff(loud[100:]).max()) == (pytest.approx(9, abs=0.4), 1)
    assert [plays for plays, _ in listen_counts(empty, [song.id for song in songs]).values()] == [1, 1, 1]


titles = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=20)


@given(st.lists(st.tuples(titles, st.integers(1, 50_000)), min_size=2, max_size=20))
def test_tracks_tile_the_file(tracks):
    starts = np.cumsum([0, *(frames for _, frames in tracks)]).tolist()
    text = 'FILE "a" WAVE\n' + "".join(
        f'TRACK {n} AUDIO\nTITLE "{title}"\nINDEX 01 {at // 4500}:{at // 75 % 60}:{at % 75}\n'
        for n, ((title, _), at) in enumerate(zip(tracks, starts, strict=False), 1)
    )
    sheet = cue.parse_sheet(text)
    songs = cue.cut(Tags("a", starts[-1] / 75), sheet, sheet.tracks)
    assert [(song.title, round(song.duration * 75)) for song in songs] == tracks


@given(
    st.lists(st.sampled_from([*SHEET.split(), "\n", "\n", '"', "²", "\x00", "\x1f"]) | st.text(max_size=4), max_size=60)
)
def test_any_text_is_a_sheet_or_is_refused(words):
    with suppress(InputError):
        assert all(track.start >= 0 for track in cue.parse_sheet(" ".join(words)).tracks)
