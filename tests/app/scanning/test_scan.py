import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from playlistgen import Library, Station
from playlistgen.app.scanning.scan import ScanCancelledError, round_robin
from playlistgen.audio.features.facets import SOUND
from playlistgen.domain import InputError, NotFoundError, Status
from playlistgen.files.worker_pool import AnalyseJob, WorkerPool, on_battery

from support.music import calm, drums, retag, write
from support.speakers import wait_until


def by_name(library):
    return {song.path.name: song for song in library.songs()}


def test_bad_files_are_reported_and_stop_nothing(empty, tmp_path):
    folder = tmp_path / "music"
    write(folder / "good.flac", calm(0), title="Line\nbreak \x1b[31m", artist="AC/DC", track=3, year=1980)
    write(folder / "lower.wav", calm(1)).rename(folder / "no_tags.WAV")
    write(folder / "really.flac", calm(2)).rename(folder / "wrong.mp3")
    write(folder / "silent.flac", np.zeros(200_000, np.float32))
    (folder / "zero.mp3").touch()
    (folder / "garbage.flac").write_bytes(bytes(range(256)) * 99)
    (folder / "._good.flac").write_bytes(b"litter")
    (folder / "notes.txt").write_text("not music")
    before = {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir()}

    report = empty.scan([folder])

    songs = by_name(empty)
    assert {name: song.status for name, song in songs.items()} == {
        "good.flac": "ready", "no_tags.WAV": "ready", "wrong.mp3": "ready",
        "silent.flac": "unanalysable", "zero.mp3": "failed", "garbage.flac": "failed",
    }  # fmt: skip
    assert {path.name: reason for path, reason in report.problems} == {
        "silent.flac": "silent",
        "zero.mp3": "the file is empty",
        "garbage.flac": "not a music file, or damaged beyond decoding",
    }
    assert (songs["good.flac"].title, songs["good.flac"].artist) == ("Line break [31m", "AC/DC")
    assert (songs["no_tags.WAV"].title, songs["wrong.mp3"].duration) == ("no tags", pytest.approx(3, abs=0.1))
    assert {song.status for song in Station.my_mix(empty).upcoming(10)} == {"ready"}
    with pytest.raises(InputError, match="silent"):
        Station.create(empty, "Hush", [songs["silent.flac"]])
    assert before == {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir()}
    assert empty.scan().listed == 0


def test_a_rescan_redoes_only_what_changed_and_ids_hold(empty, tmp_path):
    folder = tmp_path / "music"
    for number, name in enumerate(["same", "retagged", "moved", "replaced", "gone"]):
        write(folder / f"{name}.flac", calm(number))
    empty.scan([folder], jobs=1)
    before, space = by_name(empty), empty.catalog().space.id
    vector = empty.catalog().metric.vectors[empty.catalog().rows([before["same.flac"].id])].copy()

    retag(folder / "retagged.flac", title="New title")
    (folder / "deep").mkdir()
    retag((folder / "moved.flac").rename(folder / "deep/renamed.flac"), title="Moved and retagged")
    write(folder / "replaced.flac", drums(0))
    (folder / "gone.flac").rename(tmp_path / "gone.flac")
    write(folder / "new.flac", drums(1))
    report = empty.scan(jobs=1)

    after = by_name(empty)
    assert (report.listed, report.moved, report.analysed) == (4, 1, 2)
    assert after["renamed.flac"].id == before["moved.flac"].id
    assert (after["retagged.flac"].id, after["retagged.flac"].title) == (before["retagged.flac"].id, "New title")
    assert after["gone.flac"].status == "offline"
    assert after["gone.flac"] not in Station.my_mix(empty).upcoming(10)
    assert empty.catalog().space.id == space
    assert (empty.catalog().metric.vectors[empty.catalog().rows([after["same.flac"].id])] == vector).all()

    (tmp_path / "gone.flac").rename(folder / "gone.flac")
    assert empty.scan().analysed == 0
    assert by_name(empty)["gone.flac"] == before["gone.flac"]


def test_ids_are_never_reused(two_kinds, scanned):
    highest = max(song.id for song in two_kinds.songs())
    two_kinds.remove_folder(two_kinds.folders()[0])
    assert Station.my_mix(two_kinds).upcoming(1) == []
    assert two_kinds.forget(two_kinds.removed_songs()) == 20
    two_kinds.new_scan([scanned / "music"]).run(analyse=False)
    assert min(song.id for song in two_kinds.songs()) > highest


def test_overlapping_folders_list_a_file_once(empty, scanned):
    for paths in (["calm/calm 1.flac"], ["drums"], ["."], ["calm", "drums/drums 2.flac"]):
        empty.new_scan([scanned / "music" / path for path in paths]).run(analyse=False)
    assert (len(empty.songs()), empty.folders()) == (20, [scanned / "music"])
    assert empty.song(1).title == "calm 1"


def test_songs_are_listed_first_a_seed_jumps_the_queue_and_a_scan_resumes(empty, scanned):
    progress = []
    scanning = empty.new_scan(
        [scanned / "music"],
        1,
        lambda p: (progress.append(p), scanning.pause(p.done == 20 or not p.listing)),
    )
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(scanning.run)
        try:
            wait_until(lambda: progress and progress[-1].paused)
            assert [song.status for song in empty.songs()] == ["pending"] * 20
            assert len(Station.my_mix(empty).upcoming(3)) == 3
            seed = empty.find_song("drums 7")
            Station.create(empty, "Now", [seed])
            wait_until(lambda: empty.counts()[Status.READY], 60)
        finally:
            scanning.cancel()
        with pytest.raises(ScanCancelledError):
            running.result()
    assert [song.id for song in empty.songs() if song.status == "ready"] == [seed.id]
    report = empty.scan(jobs=1)
    assert (report.listed, report.analysed) == (0, 19)
    assert (empty.catalog().space.scalings[0].fitted_on, empty.catalog().space.settled) == (20, True)


def test_every_album_gets_a_song_before_any_gets_a_second():
    order = round_robin([(number, f"album {number // 10}") for number in range(50)])
    assert {number // 10 for number in order[:5]} == set(range(5))
    assert sorted(order) == list(range(50))


def test_a_new_descriptor_version_switches_over_in_one_step(two_kinds):
    two_kinds.sources = [newer := replace(SOUND, version=SOUND.version + 1)]
    station = Station.create(two_kinds, "Calm", [two_kinds.find_song("calm 0")])
    before, meanwhile = station.upcoming(5), []
    two_kinds.new_scan(
        [], 1, lambda _: meanwhile.append((two_kinds.catalog().space.sources[:1], station.upcoming(5)))
    ).run()
    assert meanwhile == [([SOUND], before)] * len(meanwhile) != []
    assert (two_kinds.catalog().space.sources[:1], station.upcoming(5)) == ([newer], before)


def test_copies_of_a_recording_play_once_and_share_labels(two_kinds, scanned, tmp_path):
    (tmp_path / "best of").mkdir()
    retag(shutil.copy(scanned / "music/calm/calm 1.flac", tmp_path / "best of"), title="again")
    two_kinds.scan([tmp_path / "best of"], jobs=1)
    station = Station.create(two_kinds, "Calm", [two_kinds.find_song("calm 0")])
    assert len({"again", "calm 1"} & {song.title for song in station.upcoming(30)}) == 1
    station.record(two_kinds.find_song("again"), "disliked")
    assert station.verdict(two_kinds.find_song("calm 1")) == "disliked"
    assert not {"again", "calm 1"} & {song.title for song in station.upcoming(30)}


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file system that takes any bytes")
def test_odd_names_links_and_pipes(tmp_path):
    folder = tmp_path / os.fsdecode(b"m\xfcsic")
    song = shutil.move(write(tmp_path / "a.flac", calm(0)), folder.mkdir() or folder / os.fsdecode(b"caf\xe9.flac"))
    (folder / "loop").symlink_to(folder)
    os.mkfifo(folder / "pipe.mp3")
    # From a script with no main guard, as the reference shows it.
    script = tmp_path / "script.py"
    script.write_text("import sys\nfrom playlistgen import Library\nLibrary(sys.argv[1]).scan([sys.argv[2]], jobs=2)")
    subprocess.run([sys.executable, script, tmp_path / "data", folder], check=True)
    with Library(tmp_path / "data") as library:
        assert [(s.path, s.title, s.status) for s in library.songs()] == [(song, "caf\ufffd", "ready")]


def test_a_missing_folder_is_named_and_not_remembered(empty, tmp_path):
    with pytest.raises(NotFoundError, match="nowhere"):
        empty.scan([tmp_path, tmp_path / "nowhere"])
    assert empty.folders() == []


@pytest.mark.parametrize(("plugged", "most_at_once"), [(True, 2), (False, 1)])
def test_on_battery_one_song_is_analysed_at_a_time(empty, scanned, monkeypatch, plugged, most_at_once):
    monkeypatch.setattr("psutil.sensors_battery", lambda: SimpleNamespace(power_plugged=plugged))
    on_battery.cache_clear()
    asked, at_once = [], []
    submit = WorkerPool.submit

    def counting(pool, job):
        if not isinstance(job, AnalyseJob):
            return submit(pool, job)
        at_once.append(1 + sum(not answer.done() for answer in asked))
        asked.append(submit(pool, job))
        return asked[-1]

    monkeypatch.setattr(WorkerPool, "submit", counting)
    empty.scan(sorted((scanned / "music/calm").iterdir())[:2])
    on_battery.cache_clear()
    assert max(at_once) == most_at_once
