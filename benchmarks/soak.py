"""Song changes in the real window with real libVLC: every label is checked, and growth is watched.

Usage: python benchmarks/soak.py [CHANGES]     (Linux, with PulseAudio installed and a display; Xvfb will do)
"""

import faulthandler
import os
import sys
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from harness import megabytes, open_window, wait

from playlistgen import Library, Station

from support import music, speakers

SONGS, SAMPLES = 50, 10
MOST_GROWTH = {"MB": 15, "threads": 3, "files": 3}
# How often the listener does each thing, and the label that it must leave.
WAYS = {
    "skip": (35, "skipped"),
    "skip at once": (45, "skipped"),
    "not now": (7, None),
    "choose another": (7, None),
    "dislike": (4, "disliked"),
    "hear it out": (2, "played"),
}


def resources():
    """The least over some seconds, since a stream that is ending holds threads and files for a moment."""
    seen = []
    wait(
        lambda: (
            seen.append((megabytes(field="RssAnon"), *(len(os.listdir(f"/proc/self/{n}")) for n in ("task", "fd"))))
            or seen[999:]
        )
    )
    return dict(zip(MOST_GROWTH, map(min, zip(*seen, strict=True)), strict=True))


def change_song(hub, way, other):
    jukebox, station = hub.jukebox, Station.my_mix(hub.library)
    if way == "hear it out":
        jukebox.play_now(other)
    jukebox.wait()
    playing = jukebox.current
    if way != "skip at once":
        wait(lambda: playing.hearing.heard > 0)
    actions = {"not now": jukebox.pass_over, "dislike": jukebox.dislike, "hear it out": lambda: None}
    actions["choose another"] = lambda: jukebox.play_now(other)
    actions.get(way, jukebox.skip)()
    wait(lambda: jukebox.current and jukebox.current is not playing and jukebox.current.listen_id)
    label = hub.library.store.history.of_listen(playing.listen_id).label
    station.withdraw_verdict(playing.song)  # or dislikes would use up the songs
    return label


def soak(window, library, changes):
    random, songs = Random(0), library.songs()
    short, long = ([song for song in songs if (song.duration < 10) is wanted] for wanted in (True, False))
    for song in short:  # or one might end by itself while it waits to be skipped
        library.rest(song)
    window.hub.jukebox.play_station(Station.my_mix(library))
    window.hub.jukebox.wait()
    done, wrong, samples = Counter(), [], []
    for number, way in enumerate(random.choices(list(WAYS), [often for often, _ in WAYS.values()], k=changes), 1):
        faulthandler.dump_traceback_later(60, exit=True)  # a deadlock ends the run, and shows where
        label = change_song(window.hub, way, random.choice(short if way == "hear it out" else long))
        if label != WAYS[way][1]:
            wrong.append((number, way, label))
        done[way] += 1
        if number % 20 == 0:
            window.hub.go(random.choice(["now playing", "library", "map", "shelves"]))
        if number % (changes // SAMPLES) == 0:
            window.hub.jukebox.pause(True)
            samples.append(resources())
            window.hub.jukebox.pause(False)
            print(f"{number:6} changes:", *(f"{count:.0f} {name}" for name, count in samples[-1].items()), flush=True)
    faulthandler.cancel_dump_traceback_later()
    # Caches fill during the first half.
    growth = {name: round(samples[-1][name] - samples[SAMPLES // 2 - 1][name]) for name in MOST_GROWTH}
    print(f"{dict(done)}\nwrong labels: {wrong}\ngrowth in the second half: {growth}")
    return not wrong and all(growth[name] <= most for name, most in MOST_GROWTH.items())


if __name__ == "__main__":
    with speakers.private_pulseaudio() as os.environ["PULSE_SERVER"], TemporaryDirectory() as folder:
        for n in range(SONGS):
            kind, suffix = (music.calm, music.drums)[n % 2], (".flac", ".mp3", ".ogg", ".m4a", ".opus")[n % 5]
            music.write(Path(folder, "music", f"{n}{suffix}"), kind(n, 4 if n < 10 else 25))
        with Library(Path(folder, "data")) as library:
            library.scan([Path(folder, "music")])
            with open_window(library) as window:
                sys.exit(not soak(window, library, int(sys.argv[1]) if sys.argv[1:] else 10_000))
