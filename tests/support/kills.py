"""Killing a process that teaches a library, and one that scans it, at random moments."""

import json
import os
import random
import subprocess
import sys
import time
from hashlib import sha256
from itertools import count
from random import Random

from playlistgen import Library, Shelves, SongMap, Station
from playlistgen.app.devices.device import MARK, add_device, change_device
from playlistgen.app.devices.syncing import sync_device
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.files.carrying.ledger import LEDGER


def teach(data_folder, seed):
    """Prints each change before it is tried, and "ok" once it is acknowledged."""
    library, random = Library(data_folder), Random(seed)
    songs, song_map = library.songs(), SongMap(library)
    for step in count():
        song, kind, name = random.choice(songs), random.choice(["label", "move", "file", "playlist"]), f"{seed}.{step}"
        snapshot = song_map.snapshot()
        cell = int(random.choice(snapshot.numbers[snapshot.shelves == 0]))
        print(json.dumps([kind, song.id, cell, name]), flush=True)
        if kind == "label":
            Station.my_mix(library).record(song, "liked")
        elif kind == "move":
            song_map.move(song, cell)
        elif kind == "file":
            Shelves(library).put(song, f"Shelf/{cell}")
        else:
            Playlist.create(library, name, [song.id] * 3)
        print("ok", flush=True)


def scan(data_folder):
    library = Library(data_folder)
    while True:
        library.retry(library.songs())
        library.scan(jobs=1)


def state(data_folder):
    with Library(data_folder) as library:
        assert library.store.column("PRAGMA integrity_check") == ["ok"]
        assert library.store.rows("PRAGMA foreign_key_check") == []
        assert SongMap(library).snapshot().sizes.sum() == library.catalog().teachable.sum()
        return {
            "label": [listen.song_id for listen in Station.my_mix(library).history(10**6) if listen.label == "liked"],
            "move": {id_: pin.number for id_, pin in library.store.groups.judgements().pins.items()},
            "file": {song.id: Shelves(library).shelf_of(song) for song in library.songs()},
            "playlist": {playlist.name: playlist.song_ids for playlist in Playlist.all(library)},
        }


def after(before, line):
    kind, song_id, cell, name = json.loads(line)
    if kind == "label":
        return before | {kind: [song_id, *before[kind]]}
    if kind == "move":  # which takes the song off its shelf in the same step
        before = before | {"file": before["file"] | {song_id: None}}
    if kind == "file" and before["file"][song_id] != f"Shelf/{cell}":  # which ends its pin
        before = before | {"move": {id_: own for id_, own in before["move"].items() if id_ != song_id}}
    changes = {"move": {song_id: cell}, "file": {song_id: f"Shelf/{cell}"}, "playlist": {name: [song_id] * 3}}
    return before | {kind: before[kind] | changes[kind]}


def kill_repeatedly(data_folder, kills):
    """Returns how many changes were acknowledged. A change that was under way must be whole or absent."""
    random, expected, acknowledged = Random(0), state(data_folder), 0
    for seed in range(kills):
        command = [sys.executable, __file__, os.fspath(data_folder)]
        with (
            subprocess.Popen(command) as scanner,
            subprocess.Popen([*command, str(seed)], stdout=subprocess.PIPE, text=True) as teacher,
        ):
            lines = [teacher.stdout.readline(), teacher.stdout.readline()]
            time.sleep(random.uniform(0, 1))
            alive = (teacher.poll(), scanner.poll()) == (None, None)
            teacher.kill()
            scanner.kill()
            lines += teacher.stdout.readlines()
        assert alive, "a process failed by itself"
        changes, done = lines[::2], len(lines) // 2
        for line in changes[:done]:
            expected = after(expected, line)
        allowed = [expected, *(after(expected, line) for line in changes[done:] if line.endswith("\n"))]
        expected = state(data_folder)
        assert expected in allowed
        acknowledged += done
    return acknowledged


if __name__ == "__main__":
    teach(sys.argv[1], int(sys.argv[2])) if sys.argv[2:] else scan(sys.argv[1])


def _sync_faults(library, folder, is_finished):
    faults = []
    named = set()
    for playlist in folder.glob("*.m3u8"):
        named |= {folder / line for line in playlist.read_text("utf-8").splitlines() if not line.startswith("#")}
    hashes = (
        {json.loads(line)["sha256"] for line in (folder / LEDGER).read_text().splitlines() if line.endswith("}")}
        if named
        else ()
    )
    faults += [
        f"not whole: {path}"
        for path in named
        if not path.is_file() or sha256(path.read_bytes()).hexdigest() not in hashes
    ]
    if (folder / "theirs.mp3").read_bytes() != b"theirs":
        faults.append("a stranger's file was changed")
    if is_finished:
        known = {*named, *(parent for path in named for parent in path.parents)}
        known |= {folder / name for name in (MARK, LEDGER, "theirs.mp3", "Killed.m3u8")}
        faults += [
            f"stray: {path}"
            for path in (*folder.rglob("*"), *library.data_folder.glob("converting/*/*"))
            if path not in known
        ]
        faults += ["songs are missing"] * (len(named) != len(Playlist.open(library, "Killed").song_ids))
    return faults


def kill_syncs(library, folder, times):
    """Each is killed at a random moment after it begins to change the folder. Returns what went wrong."""
    chance = random.Random(0)
    (folder / "theirs.mp3").write_bytes(b"theirs")
    playlist = Playlist.create(library, "Killed")
    device = add_device(library, "Killed", folder, playlists=(playlist.id,))
    command = [sys.executable, "-m", "playlistgen", "--library", library.data_folder, "device", "sync", "Killed"]
    faults = []
    for turn in range(times):
        playlist.set_songs(chance.sample(library.song_ids(), 12))
        device = change_device(library, device.id, format=("keep", "keep", "opus")[turn % 3])
        before = folder.stat().st_mtime_ns
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            while process.poll() is None and folder.stat().st_mtime_ns == before:
                time.sleep(0.001)
            time.sleep(chance.uniform(0, 0.03 if device.format == "keep" else 0.9))
            process.kill()
        faults += _sync_faults(library, folder, is_finished=False)
        if turn % 4 == 3 or turn == times - 1:
            sync_device(library, device)
            faults += _sync_faults(library, folder, is_finished=True)
    return faults
