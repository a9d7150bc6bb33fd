import json
import os
import subprocess
import sys

import pytest

import playlistgen
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.domain import Song

from support.silent_output import has_libvlc


def test_songs_as_json_and_text(run):
    songs = json.loads(run("songs", "--json").out)
    assert len(songs) == 20
    assert {"id", "path", "title", "artist", "album", "duration", "status"} <= songs[0].keys()
    assert [line.split("\t")[0] for line in run("songs", "CALM", "year:1961").out.splitlines()] == ["calm 1"]


def test_a_song_is_a_path_or_a_search(run, scanned):
    by_path = run("similar", scanned / "music/drums/drums 1.flac", "-n", "3").out
    assert by_path == run("similar", "drums 1", "-n", "3").out
    assert [line[:5] for line in by_path.splitlines()] == ["drums"] * 3
    ambiguous = run("similar", "drums", status=1)
    assert (ambiguous.out, "matches 10 songs" in ambiguous.err, "drums 9.flac" in ambiguous.err) == ("", True, True)
    assert "No song matches" in run("similar", "polka", status=1).err


def test_playlists_by_count_and_minutes(run, tmp_path):
    lines = run("playlist", "calm 2", "-n", "6").out.splitlines()
    paths = [line for line in lines if not line.startswith("#")]
    assert (lines[0], len(set(paths)), paths[0].endswith("calm 2.flac")) == ("#EXTM3U", 6, True)
    assert all(os.path.exists(path) and "calm" in os.path.basename(path) for path in paths)
    assert run("playlist", "calm 2", "--minutes", "0.25", "-o", tmp_path / "a.m3u8").out == ""
    assert (tmp_path / "a.m3u8").read_text().count("#EXTINF:3,") == 5
    assert run("station").out == "My mix\t0 seeds\n"


def test_a_station_from_start_to_finish(run):
    run("station", "create", "Focus", "calm 0")
    run("station", "record", "Focus", "calm 1", "disliked")
    run("station", "set", "focus", "--name", "Deep", "--adventure", "0", "--learning", "skips")
    titles = [song["title"] for song in json.loads(run("station", "next", "Deep", "-n", "30", "--json").out)]
    assert (titles[0][:4], len(titles), {"calm 0", "calm 1"} & set(titles)) == ("calm", 18, set())
    assert all(word in run("station", "show", "Deep").out for word in ("skips", "Seed\tcalm 0", "disliked"))
    run("station", "delete", "Deep")
    assert "no station called" in run("station", "next", "Deep", status=1).err


def test_scan_statuses(run, tmp_path):
    assert "20 music files found: 0 new" in run("scan").err
    (tmp_path / "bad").mkdir()
    (tmp_path / "bad/a.mp3").touch()
    assert "a.mp3: the file is empty" in run("scan", tmp_path / "bad", status=1).err
    assert "a.mp3: the file is empty" in run("scan").err
    assert "no folder" in run("scan", tmp_path / "nowhere", status=1).err


@pytest.mark.parametrize(
    "words",
    ["dance", "scan --jobs 0", "playlist a -n 3 --minutes 4", "playlist a --minutes nan", "similar", "playlist"],
)
def test_wrong_usage(run, words):
    assert "usage:" in run(*words.split(), status=2).err


def test_evaluate_measures_any_labelled_folder_and_leaves_the_library_alone(run, scanned, data_folder):
    before = (data_folder / "library.sqlite").read_bytes()
    (figures,) = json.loads(run("evaluate", scanned / "music", "--json", "--jobs", "1").out).values()
    assert list(figures) == ["calm (10)", "drums (10)", "overall", "shuffle"]
    assert [figures["overall"][name]["mean"] for name in ("P@5", "skips")] == [1, 0]
    assert figures["shuffle"]["skips"]["mean"] == pytest.approx(10 / 19, abs=0.1)
    assert (data_folder / "library.sqlite").read_bytes() == before


def test_only_the_window_needs_qt_libvlc_or_a_display(data_folder):
    script = f"""if True:
        import sys
        from playlistgen.cli import main
        assert main(["--library", {str(data_folder)!r}, "playlist", "calm 0"]) == 0
        assert not {{"PySide6", "vlc", "librosa"}} & set(sys.modules)
        assert sys.platform != "linux" or main([]) == 1"""
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "QT_" not in name}
    subprocess.run([sys.executable, "-c", script], env=bare, check=True, capture_output=True)


def test_the_public_names():
    assert {getattr(playlistgen, name).__name__ for name in playlistgen.__all__} >= {"Library", "Station", "Song"}


@pytest.mark.skipif(not has_libvlc(), reason="there is no libVLC")
def test_the_self_test_uses_every_part_and_leaves_the_library_alone(tmp_path):
    command = [sys.executable, "-m", "playlistgen", "--library", tmp_path / "mine", "doctor", "--self-test"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, len(done.stdout.splitlines()), os.listdir(tmp_path)) == (0, 17, []), (
        done.stdout + done.stderr
    )


@pytest.mark.parametrize("code", ["\x1b[2J", "\x9b2J", "\u202e", "\u2067", "\r"])
def test_names_never_steer_the_terminal(run, two_kinds, code):
    name = f"a{code}b"
    two_kinds.store.stations.add(f"stored {name}")  # as earlier releases let some through
    printed = [
        run("station", "next", name, status=1),
        run("playlists", "show", name, status=1),
        run("map", "rename", name, "x", status=1),
        run("songs", f"year:{name}", status=1),
        run("station", "list", name, status=2),
        run("station", "list"),
    ]
    assert not any(code in "".join(streams) for streams in printed)


def test_json_has_every_field_of_a_song(run):
    assert json.loads(run("songs", "--json").out)[0].keys() == Song.__dataclass_fields__.keys()


def test_steering_and_guests(run):
    run("station", "create", "Focus", "calm 0")
    assert "something different" in run("station", "steer", "Focus", "Different").err
    assert "drums" in run("station", "next", "Focus", "-n", "1").out
    run("station", "steer", "Focus", "undo")
    assert "calm" in run("station", "next", "Focus", "-n", "1").out
    assert "has not been steered" in run("station", "steer", "Focus", "reset", status=1).err
    run("steer", "guests")
    assert "nothing is learned" in run("station", "record", "Focus", "calm 1", "skipped").err
    assert "not counted: guests" in run("station", "show", "Focus").out
    run("steer", "guests", "--off")
    assert run("station", "record", "Focus", "calm 1", "skipped").err == ""


def test_a_station_whose_search_matches_nothing_says_so(run):
    cause = "No song matches the search of My mix: year:-1900"
    assert cause in run("station", "set", "My mix", "--search", "year:-1900").err
    assert cause in run("station", "steer", "My mix", "calmer", status=1).err
    assert not run("station", "set", "My mix", "--search", "calm").err


def test_a_playlist_file_says_how_many_of_its_songs_are_offline(run, two_kinds, tmp_path):
    ids = two_kinds.song_ids("title:calm")[:3]
    Playlist.create(two_kinds, "Mine", ids)
    assert "Offline" not in run("playlist", "--from", "Mine", "-o", tmp_path / "a.m3u8").err
    two_kinds.store.files.set_online(two_kinds.store.files.of_songs(ids[:1]), False)
    assert "Offline at present: 1 song." in run("playlist", "--from", "Mine", "-o", tmp_path / "a.m3u8").err
