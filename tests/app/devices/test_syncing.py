"""Devices: what is written, what is left alone, and what comes back."""

import json
import os
import shutil
import subprocess
import time
from contextlib import closing

import mediafile
import numpy as np
import pytest
from PIL import Image

from playlistgen import PlaylistgenError, Shelves, Station
from playlistgen.app.devices.device import MARK, add_device, change_device, device_called, remove_device
from playlistgen.app.devices.syncing import sync_device
from playlistgen.app.library.corrections import correct_tags
from playlistgen.app.library.history import timeline
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.app.undo import last_change_id
from playlistgen.audio.samples import SampleReader
from playlistgen.cli import main
from playlistgen.files.carrying.folder_export import export_folder
from playlistgen.files.carrying.ledger import LEDGER, LedgerFolder

from support import kills
from support.music import calm, drums, tone, write


@pytest.fixture
def stick(tmp_path):
    (path := tmp_path / "stick" / "Music").mkdir(parents=True)
    return path


def device_for(library, stick, song_ids, **choices):
    playlist = Playlist.create(library, "Road", song_ids)
    return add_device(library, "Car", stick, playlists=(playlist.id,), **({"format": "keep"} | choices))


def sync(library, **options):
    return sync_device(library, device_called(library, "Car"), **options)


def listed(stick, name="Road.m3u8"):
    return [stick / line for line in (stick / name).read_text("utf-8").splitlines() if not line.startswith("#")]


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def samples_of(path, rate):
    with closing(SampleReader(path)) as reader:
        return reader.read(0, 10**7, rate)[:, 0]


@pytest.mark.parametrize(
    ("format", "suffix", "rate"),
    [("mp3", ".mp3", 48_000), ("aac", ".m4a", 48_000), ("opus", ".opus", 48_000), ("keep", ".flac", 96_000)],
)
def test_cue_tracks_become_tagged_files_that_run_on(empty, stick, tmp_path, format, suffix, rate):
    album = write(tmp_path / "music/album.flac", np.tile(tone(440, 6.1, 96_000), (6, 1)), 96_000, "5.1")
    Image.new("RGB", (1200, 1200), "red").save(album.with_name("cover.png"))
    tracks = "".join(f'TRACK 0{n + 1} AUDIO\nTITLE "Part {n}?"\nINDEX 01 00:0{3 * n}:{n:02}\n' for n in range(2))
    album.with_suffix(".cue").write_text(f'PERFORMER "AC/DC"\nTITLE "Live"\nFILE "album.flac" WAVE\n{tracks}')
    empty.scan([album.parent], jobs=1)
    correct_tags(empty, ids := empty.song_ids(), {"genre": "Drone"})
    source = album.read_bytes()
    device_for(empty, stick, ids, format=format)
    assert sync(empty).copies.copied == 2
    assert listed(stick) == [stick / f"AC_DC/Live/0{n + 1} Part {n}_{suffix}" for n in range(2)]
    tags = mediafile.MediaFile(listed(stick)[1])
    assert (tags.title, tags.artist, tags.genre, tags.track, tags.channels) == ("Part 1?", "AC/DC", "Drone", 2, 2)
    assert (tags.samplerate, tags.images[0].mime_type) == (rate, "image/jpeg")
    assert tags.rg_track_gain is not None
    joined, whole = np.concatenate([samples_of(path, rate) for path in listed(stick)]), samples_of(album, rate)
    assert abs(len(joined) - len(whole)) <= 1
    assert np.corrcoef(joined[: len(whole) - 1], whole[:-1])[0, 1] > 0.99
    assert album.read_bytes() == source


def test_small_playable_files_go_as_they_are_and_the_rest_is_converted(empty, stick, tmp_path):
    for number, suffix in enumerate((".mp3", ".opus", ".alac.m4a")):
        write(tmp_path / f"music/{number}{suffix}", calm(number), title=str(number))
    empty.scan([tmp_path / "music"], jobs=1)
    device = device_for(empty, stick, ids := empty.song_ids(order="title"), format="aac")
    sync(empty)
    assert [mediafile.MediaFile(path).type for path in listed(stick)] == ["mp3", "aac", "aac"]
    assert listed(stick)[0].read_bytes() == (tmp_path / "music/0.mp3").read_bytes()
    correct_tags(empty, ids[:1], {"year": "1999"})
    assert str(sync(empty).copies) == "1 song copied, 2 already there."
    assert mediafile.MediaFile(listed(stick)[0]).year == 1999
    change_device(empty, device.id, format="mp3")
    sync(empty)
    assert sorted(path.suffix for path in stick.rglob("*/*/*")) == [".mp3"] * 3


def test_each_song_goes_once_and_only_changes_are_copied(two_kinds, stick):
    songs = two_kinds.songs("calm")
    Shelves(two_kinds).put(songs[:2], "Soft/Chords")
    device = device_for(two_kinds, stick, [song.id for song in songs[:3]])
    other = Playlist.create(two_kinds, "ROAD?", [song.id for song in songs[1:4]])
    change_device(two_kinds, device.id, playlists=(*device.playlists, other.id))
    assert sync(two_kinds).copies.copied == 4
    assert listed(stick)[1:] == listed(stick, "ROAD_.m3u8")[:2]
    before = {path: path.stat().st_mtime_ns for path in files(stick)}
    assert str(sync(two_kinds).copies) == "0 songs copied, 4 already there."
    assert {path: path.stat().st_mtime_ns for path in files(stick)} == before
    other.delete()
    assert sync(two_kinds).copies.removed == 1
    change_device(two_kinds, device.id, playlists=())
    sync(two_kinds)
    assert sorted(os.listdir(stick)) == [MARK, LEDGER]
    change_device(two_kinds, device.id, shelves=(1,), stations=(Station.my_mix(two_kinds).id,), mixes=True)
    sync(two_kinds)
    assert {"Soft.m3u8", "My mix.m3u8"} < {path.name for path in stick.glob("*.m3u8")}


def test_names_that_differ_only_by_case_stay_apart(stick):
    folder = LedgerFolder(stick, "me", deep=True)
    for number, stem in enumerate(("ABBA/Gold/Song", "Abba/gold/SONG", "abba/GOLD/song")):
        folder.write(str(number), "", stem, ".mp3", [b"x"])
    assert (
        sorted(str(path.relative_to(stick).parent) for path in stick.rglob("*.mp3"))
        == [os.path.join("ABBA", "Gold")] * 3
    )
    assert len({path.name.lower() for path in stick.rglob("*.mp3")}) == 3


def test_another_stick_or_an_empty_mount_point_is_never_written_to(two_kinds, stick):
    device_for(two_kinds, stick, two_kinds.song_ids("calm"))

    def pull_out(done, total):
        if done > total / 2 and (stick / MARK).exists():
            stick.rename(stick.with_name("pulled"))
            stick.mkdir()

    for options in ({"on_progress": pull_out}, {}):
        with pytest.raises(PlaylistgenError, match="Plug it in"):
            sync(two_kinds, **options)
        assert os.listdir(stick) == []
    stick.rmdir()
    stick.with_name("pulled").rename(stick)
    assert sync(two_kinds).copies.unchanged > 0
    assert len(files(stick)) == len(two_kinds.song_ids("calm")) + 3


def test_what_others_wrote_or_changed_stays_and_an_unplugged_source_removes_nothing(empty, stick, tmp_path):
    for number in range(3):
        write(tmp_path / f"music/{number}.flac", drums(number))
    empty.scan([tmp_path / "music"], jobs=1)
    device = device_for(empty, stick, empty.song_ids())
    sync(empty)
    (changed := listed(stick)[0]).write_bytes(b"mine now")
    (theirs := changed.with_name("theirs.flac")).write_bytes(b"theirs")
    (tmp_path / "music").rename(tmp_path / "away")
    change_device(empty, device.id, playlists=())
    assert sync(empty).copies.removed == 0
    (tmp_path / "away").rename(tmp_path / "music")
    assert sync(empty).copies.removed == 2
    assert (changed.read_bytes(), theirs.read_bytes()) == (b"mine now", b"theirs")
    remove_device(empty, device.id)
    assert add_device(empty, "Again", stick).mark == device.mark


@pytest.mark.parametrize("format", ["keep", "opus"])
def test_the_limit_is_never_passed_and_the_rest_is_filled(two_kinds, stick, monkeypatch, format):
    sizes = []
    fsync = os.fsync  # by then a file is whole, and the one that it replaces is still there
    monkeypatch.setattr(os, "fsync", lambda file: (sizes.append(sum(map(len, files(stick).values()))), fsync(file)))
    (stick / "theirs").write_bytes(bytes(100_000))
    limit = 1.5 if format == "keep" else 0.5
    device_for(two_kinds, stick, two_kinds.song_ids("drums")[:2], format=format, megabytes=limit, fill=True)
    first = sync(two_kinds).copies
    assert first.copied > 2 == len(listed(stick))
    assert sync(two_kinds).copies.copied == 0
    Playlist.open(two_kinds, "Road").set_songs(two_kinds.song_ids())
    assert {cause for _, cause in sync(two_kinds).copies.left_out} == {"there is no room within the size limit"}
    assert 0.7 * limit < max(sizes) / 1e6 <= limit


@pytest.mark.parametrize("clock", ["right", "unset", "none", "ahead"])
def test_listens_come_back_once_whatever_the_clock(two_kinds, stick, clock):
    songs = two_kinds.songs("calm")[:2]
    device_for(two_kinds, stick, [song.id for song in songs])
    sync(two_kinds)
    now = int(time.time())
    start, step = {"right": (now - 9000, 600), "unset": (3600, 600), "none": (0, 0), "ahead": (now + 10**8, 600)}[clock]
    paths = [f"/Music/{path.relative_to(stick).as_posix()}" for path in listed(stick)]
    lines = [f"<UNTAGGED>\t\t{paths[n % 2]}\t\t3\t{'LS'[n % 2]}\t{start + step * n}\t\n" for n in range(2)]
    log = stick.parent / ".scrobbler.log"
    for count, new in ((1, 1), (1, 0), (2, 1), (2, 0)):
        log.write_text(text := "#AUDIOSCROBBLER/1.1\n#TZ/UTC\n" + "".join(lines[:count]))
        assert sync(two_kinds).listens == new
        assert log.read_text() == text
    heard = timeline(two_kinds, 9)
    assert {(song.id, entry.label) for song, entry, _ in heard} == {(songs[0].id, "played"), (songs[1].id, "skipped")}
    assert all(now - 9001 < entry.at <= time.time() for _, entry, _ in heard)


def test_an_export_into_the_devices_folder_leaves_its_songs_known(two_kinds, stick):
    device_for(two_kinds, stick, two_kinds.song_ids("calm")[:2])
    sync(two_kinds)
    export_folder(stick, "Other", two_kinds.songs("drums")[:1])
    assert str(sync(two_kinds).copies) == "0 songs copied, 2 already there."


def test_a_full_device_still_gets_corrections(two_kinds, stick):
    device_for(two_kinds, stick, ids := two_kinds.song_ids("drums"), megabytes=0.7)
    sync(two_kinds)
    correct_tags(two_kinds, ids[:1], {"year": "1999"})
    sync(two_kinds)
    assert mediafile.MediaFile(listed(stick)[0]).year == 1999


def test_the_command_line(two_kinds, stick, capsys):
    Playlist.create(two_kinds, "Run", two_kinds.song_ids("drums")[:1])
    start = ["--library", str(two_kinds.data_folder), "device"]
    assert not main([*start, "add", "Car", str(stick), "--preset", "car", "--max-mb", "80", "--playlist", "run"])
    assert not main([*start, "sync", "car"])
    assert [path.suffix for path in listed(stick, "Run.m3u")] == [".mp3"]
    assert main([*start, "add", "Other", str(two_kinds.folders()[0] / "copies")]) == 1
    capsys.readouterr()
    assert not main([*start, "list", "--json"])
    assert [(each["name"], each["present"]) for each in json.loads(capsys.readouterr().out)] == [("Car", True)]


@pytest.mark.skipif(os.name == "nt", reason="it kills a group of processes")
def test_kills_lose_nothing_and_leave_nothing(two_kinds, stick):
    assert kills.kill_syncs(two_kinds, stick, times=3) == []


@pytest.mark.skipif(not shutil.which("mcopy"), reason="mtools is not installed")
def test_a_real_fat_image_takes_every_name(two_kinds, stick, tmp_path):
    names = ["CON", "aux.txt", 'a:b*c?"d"<e>|f\\g', "dots...", " é ", "É", "長" * 200, "100% #1", "\x7f\x01x", "nul ."]
    ids = two_kinds.song_ids()[: len(names)]
    for id_, name in zip(ids, names, strict=True):
        correct_tags(two_kinds, [id_], {"title": name, "album": name, "artist": name})
    device_for(two_kinds, stick, ids)
    sync(two_kinds)
    image, back = tmp_path / "fat.img", tmp_path / "back"
    back.mkdir()
    for command in (
        ["mformat", "-i", image, "-C", "-F", "-T", "140000", "::"],
        ["mcopy", "-i", image, "-s", "-D", "s", stick, "::"],
        ["mcopy", "-i", image, "-s", "::Music", back],
    ):
        subprocess.run(command, check=True, env=os.environ | {"LC_ALL": "C.UTF-8"})
    on_fat = {str(path).lower(): content for path, content in files(back).items()}  # it keeps no case in short names
    assert [on_fat[str(path).lower()] for path in listed(back / "Music")] == [
        path.read_bytes() for path in listed(stick)
    ]
    assert len(listed(stick)) == len(names)


def test_every_play_of_a_song_comes_back_and_is_no_import(two_kinds, stick):
    device_for(two_kinds, stick, two_kinds.song_ids("calm")[:1])
    sync(two_kinds)
    path = f"/Music/{listed(stick)[0].relative_to(stick).as_posix()}"
    before = last_change_id(two_kinds)
    for at in (int(time.time()) - 9000 + 900 * n for n in range(3)):
        (stick.parent / ".scrobbler.log").write_text(f"#AUDIOSCROBBLER/1.1\n#TZ/UTC\n\t\t{path}\t\t3\tL\t{at}\t\n")
        assert sync(two_kinds).listens == 1
    assert last_change_id(two_kinds) == before


@pytest.mark.skipif(os.name == "nt", reason="it changes the time zone")
def test_a_log_is_not_read_anew_in_another_time_zone(two_kinds, stick, monkeypatch):
    device_for(two_kinds, stick, two_kinds.song_ids("calm")[:1])
    sync(two_kinds)
    path = f"/Music/{listed(stick)[0].relative_to(stick).as_posix()}"
    (stick.parent / ".scrobbler.log").write_text(
        f"#AUDIOSCROBBLER/1.1\n\t\t{path}\t\t3\tL\t{int(time.time()) - 50_000}\t\n"
    )
    counts = []
    for zone in ("UTC0", "NPT-5:45"):
        with monkeypatch.context() as patch:
            patch.setenv("TZ", zone)
            time.tzset()
            counts.append(sync(two_kinds).listens)
        time.tzset()
    assert counts == [1, 0]
