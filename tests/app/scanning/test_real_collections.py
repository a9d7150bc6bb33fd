import io
import shutil
from collections import Counter

import mediafile
import pytest
from mutagen import flac, id3
from PIL import Image

from playlistgen import Library, Station
from playlistgen.app.archive.export import export_library
from playlistgen.app.archive.restore import restore_library
from playlistgen.app.library.corrections import correct_tags, take_back_corrections
from playlistgen.app.library.song_files import cover_file, cover_pixels, preview_encoding
from playlistgen.app.playlists.importing import resolve
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.app.undo import undo_latest
from playlistgen.domain import InputError
from playlistgen.files.walk import walk

from support.music import calm, retag, tone, write

RED, BLUE = (255, 0, 0), (0, 0, 255)


@pytest.fixture
def music(tmp_path):
    return tmp_path / "music"


def listed(library, folder):
    return library.new_scan([folder], jobs=1).run(analyse=False)


def picture(colour):
    Image.new("RGB", (8, 8), colour).save(data := io.BytesIO(), "PNG")
    return data.getvalue()


def test_a_scan_takes_all_that_plays_and_counts_the_rest(empty, music):
    write(music / "...And You/.5 Chapter/a.flac", tone(440, 1))
    write(music / "b.m4a", tone(550, 1)).rename(music / "b.mp4")
    write(music / ".Trash-1000/c.flac", tone(660, 1))
    (music / "song.mid").write_bytes(b"MThd")
    report = listed(empty, music)
    assert {song.title for song in empty.songs()} == {"a", "b"}
    assert sum(report.left_out.values()) == len(report.left_out) == 2


def test_the_front_cover_is_chosen_wherever_it_lies(empty, music):
    write(music / "Box/CD 1/a.flac", tone(440, 1), album="Box")
    (music / "Box/CD 1/back.png").write_bytes(picture(BLUE))
    (music / "Box/Folder.PNG").write_bytes(picture(RED))
    kinds = mediafile.ImageType
    images = [mediafile.Image(picture(BLUE), type=kinds.back), mediafile.Image(picture(RED), type=kinds.front)]
    write(music / "Other/b.mp3", tone(550, 1), images=images)
    listed(empty, music)
    assert [tuple(cover_pixels(song, 1)[:3]) for song in empty.songs()] == [RED, RED]
    assert cover_file(empty.find_song("title:a")) == music / "Box/Folder.PNG"


def test_a_cover_that_cannot_be_read_costs_no_tags(empty, music):
    file = flac.FLAC(write(music / "a.flac", tone(440, 1), title="Kept"))
    file["metadata_block_picture"] = "not a picture"
    odd = flac.Picture()
    odd.data = b"\0\0\0\x1cftypavif"
    file.add_picture(odd)
    file.save()
    listed(empty, music)
    assert cover_pixels(empty.find_song("Kept"), 1) is None


def test_a_flac_that_states_no_length_has_one_and_its_own_sheet(empty, music):
    file = flac.FLAC(write(music / "a.flac", tone(440, 6)))
    file.info.total_samples = 0
    file["cuesheet"] = (
        'REM REPLAYGAIN_ALBUM_GAIN -7.5 dB\nFILE "x.wav" WAVE\nTRACK 01 AUDIO\nINDEX 01 00:00:00\n'
        "TRACK 02 AUDIO\nREM REPLAYGAIN_TRACK_GAIN -3.0 dB\nINDEX 01 00:02:00"
    )
    file.save()
    listed(empty, music)
    assert [round(song.duration, 1) for song in empty.songs()] == [2, 4]


def test_a_sheet_names_files_of_one_track_in_a_folder_below(empty, music):
    sheet = 'TITLE "Whole"\n'
    for number, title in enumerate(("One", "Two"), 1):
        write(music / f"Audio/{number}.flac", tone(220 * number, 1))
        sheet += f'FILE "audio\\{number}.wav" WAVE\nTRACK {number} AUDIO\nTITLE "{title}"\nINDEX 01 00:00:00\n'
    (music / "rip.cue").write_text(sheet)
    listed(empty, music)
    assert [(song.album, song.track, song.title) for song in empty.songs()] == [
        ("Whole", 1, "One"),
        ("Whole", 2, "Two"),
    ]


def test_an_image_named_once_for_each_track_is_one_album(empty, music):
    write(music / "a.flac", tone(440, 4))
    (music / "a.cue").write_text('FILE "a.flac" WAVE\nTRACK 1 AUDIO\nINDEX 01 0:0:0\nTRACK 2 AUDIO\nINDEX 01 0:2:0')
    listed(empty, music)
    (music / "list.m3u").write_text("a.flac\na.flac\n")
    assert resolve(empty, music / "list.m3u").song_ids == empty.song_ids()


def test_short_chapters_of_speech_are_not_suggested(empty, music):
    for number, genre in enumerate(("Audiobook", "Folk", "Podcast")):
        write(music / f"{genre}.flac", calm(number), genre=genre)
    empty.scan([music], jobs=1)
    assert [song.genre for song in Station.my_mix(empty).upcoming(3)] == ["Folk"]
    correct_tags(empty, empty.song_ids("podcast"), {"genre": "Jazz"})
    correct_tags(empty, empty.song_ids("folk"), {"genre": "Hörspiel"})
    assert [song.genre for song in Station.my_mix(empty).upcoming(3)] == ["Jazz"]


def test_the_snapshots_and_wastebaskets_of_file_servers_are_no_music(music):
    litter = """@Recently-Snapshot/GMT+01_2023, @Recycle, .@__thumb, #recycle, #snapshot, #Recycle, @eaDir,
        ~snapshot, .zfs,
        trashbox, Network Recycle Bin, Recycle Bin - Volume_1, .Recycle.Bin, snapshot/c_2023_03_01__00_00_12, .wdmc,
        @GMT-2023.03.01-01.00.00, RECYCLER/S-1-5-21-1004, Network Trash Folder, .snap, lost+found"""
    albums = ["ZZ Top/Recycler", "Daryl/Snapshot", "The Strypes/snapshot", "Punk/Trashbox", "#1 Record", "@"]
    for folder in (*map(str.strip, litter.split(",")), *albums):
        (music / folder).mkdir(parents=True, exist_ok=True)
        (music / folder / "a.mp3").touch()
    found = {file.relative.removesuffix("/a.mp3").lower() for file in walk(music, "", set(), print, Counter())}
    assert found == {album.lower() for album in albums}


@pytest.mark.parametrize(("encoding", "name"), [("cp1251", "Кино"), ("shift-jis", "夜空"), ("gbk", "月亮")])
def test_old_text_follows_the_setting_without_new_analysis(empty, music, encoding, name):
    path = write(music / f"{name}.mp3", calm(0))
    tags = id3.ID3()
    tags.add(id3.TIT2(id3.Encoding.LATIN1, name.encode(encoding).decode("latin-1")))
    tags.add(id3.TPE1(id3.Encoding.UTF8, "Björk"))
    tags.save(path)
    (music / "old.m3u").write_bytes(f"{name}.mp3".encode(encoding))
    empty.scan([music], jobs=1)
    (song,) = empty.songs()
    assert "Text in old files" in resolve(empty, music / "old.m3u").unresolved[0][1]
    assert preview_encoding(empty, encoding) == [f"Björk – {name}"]
    empty.choose_encoding(encoding)
    assert empty.scan(jobs=1).analysed == 0
    assert [(each.id, each.title, each.artist) for each in empty.songs()] == [(song.id, name, "Björk")]
    assert resolve(empty, music / "old.m3u").song_ids == [song.id]


def test_corrections_survive_rescans_moves_and_backups_and_can_be_taken_back(empty, music, tmp_path):
    path = write(music / "a.flac", calm(0), title="Dawn", album="Wrnog", year=1902)
    listed(empty, music)
    original = path.read_bytes()
    correct_tags(empty, empty.song_ids(), {"album": "Right", "year": "2002"})
    with pytest.raises(InputError, match="four digits"):
        correct_tags(empty, empty.song_ids(), {"album": "Lost", "year": "soon"})
    assert path.read_bytes() == original
    shutil.move(path, path := music / "moved.flac")
    listed(empty, music)
    retag(path, album="Retagged", artist="New")
    listed(empty, music)
    assert [(song.artist, song.year) for song in empty.songs("album:right")] == [("New", 2002)]
    export_library(empty, tmp_path / "taught.json")
    with Library(tmp_path / "other") as other:
        listed(other, music)
        restore_library(other, tmp_path / "taught.json")
        assert [song.album for song in other.songs()] == ["Right"]
    take_back_corrections(empty, empty.song_ids())
    assert [(song.album, song.year) for song in empty.songs()] == [("Retagged", 1902)]
    undo_latest(empty)
    assert empty.songs()[0].album == "Right"


@pytest.mark.parametrize("names", [("Nickelback - Silver.png",), ("cover_f.png", "cover_b.png")])
def test_the_picture_file_that_is_the_front(empty, music, names):
    write(music / "a.flac", tone(440, 1), album="Silver")
    (music / "front.jpg").write_bytes(b"")
    for name in names:
        (music / name).write_bytes(picture(RED))
    listed(empty, music)
    assert cover_file(empty.songs()[0]) == music / names[0]


def test_every_sheet_is_used_or_listed_and_playlists_keep_the_whole_file(empty, music):
    write(music / "a.flac", tone(440, 4))
    listed(empty, music)
    playlist = Playlist.create(empty, "Whole", empty.song_ids())
    (music / "Lost/Scans").mkdir(parents=True)
    sheet = 'FILE "a.flac" WAVE\nTRACK 1 AUDIO\nINDEX 01 0:0:0\nTRACK 2 AUDIO\nINDEX 01 0:2:0'
    for name, text in {"a": "", "a (fixed)": sheet, "b": sheet.replace("a.flac", "b.flac"), "Lost/c": sheet}.items():
        (music / f"{name}.cue").write_text(text)
    assert sorted(path.name for path, _ in listed(empty, music).problems) == ["a.cue", "b.cue", "c.cue"]
    assert [song.track for song in playlist.songs] == [1, 2]
