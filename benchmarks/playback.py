"""How quickly sound follows a command, what playing costs, and whether it ever drops out, as a null sink hears it.

Usage: python benchmarks/playback.py FOLDER [MINUTES]     (Linux, with PulseAudio and a display; Xvfb will do)

FOLDER is the music that keeps a scan busy. MINUTES is the length of the watch for dropouts, ten at first.
"""

import os
import sys
import threading
import time
from itertools import cycle
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
from harness import open_window, rest, wait
from large import make_library
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from playlistgen import Library
from playlistgen.app.devices.device import add_device, change_device
from playlistgen.app.devices.syncing import sync_device
from playlistgen.audio.playback.equaliser import PRESETS

from support import music, speakers

TRIES, COST_SECONDS, MAP_SONGS = 10, 30, 10_000
PITCHES = (1000, 3000)
SUFFIXES = (".flac", ".mp3", ".m4a", ".ogg")


def sounding(samples, hertz):
    """For each sample, whether the pitch is at a quarter of its level or more."""
    wave = samples * np.exp(2j * np.pi * hertz * np.arange(len(samples)) / speakers.RATE)
    return np.abs(np.convolve(wave, np.hanning(132) / 66, "same")) > 0.0375


def delays(commands):
    """Each command comes with the pitch that it must bring, or None for silence."""
    asked = []
    with speakers.Recording() as recording:
        for command, _ in commands:
            rest(0.7)
            asked.append(round(recording.seconds * speakers.RATE))
            command()
        rest(0.7)
    states = {hertz: sounding(recording.samples, hertz) for hertz in PITCHES}
    states[None] = recording.samples == 0
    for state in states.values():  # for 10 ms on end, or a click would count
        state[:] = np.convolve(state, np.ones(441))[440:] > 440
    pairs = zip(asked, commands, strict=True)
    return np.array([1000 * np.flatnonzero(states[hertz][at:])[0] / speakers.RATE for at, (_, hertz) in pairs])


def responses(jukebox, song_ids):
    """The first song has the low pitch in its first half and the high one in its second; the other the reverse."""
    jukebox.play_list("Tones", song_ids * TRIES, 0)
    rest(1)
    skips = delays([(jukebox.skip, PITCHES[n % 2]) for n in range(1, TRIES + 1)])
    seeks = delays([(lambda n=n: jukebox.seek(120 * (n % 2) + 9 * n), PITCHES[n % 2]) for n in range(1, TRIES + 1)])
    jukebox.seek(0)
    toggles = delays([(jukebox.toggle, PITCHES[0] if n % 2 else None) for n in range(2 * TRIES)])
    measured = {"skip": skips, "seek": seeks, "pause": toggles[::2], "resume": toggles[1::2]}
    return "; ".join(f"{name} {np.median(ms):.0f} ms (slowest {ms.max():.0f})" for name, ms in measured.items())


def processor_seconds():
    """Of this process and its children, living or not."""
    children = [pid for file in Path("/proc/self/task").glob("*/children") for pid in file.read_text().split()]
    ticks = 0
    for pid in ("self", *children):
        name, _, fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")
        ticks += 0 if "pulseaudio" in name else sum(map(int, fields.split()[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


def cost():
    rest(3)
    before = processor_seconds()
    rest(COST_SECONDS)
    return f"{(processor_seconds() - before) / COST_SECONDS:.1%} of a core"


def commands(folder):
    for suffix in SUFFIXES:
        for number, pitches in enumerate((PITCHES, PITCHES[::-1])):
            sound = np.concatenate([music.tone(hertz, 120) for hertz in pitches])
            music.write(folder / "tones" / f"{number}{suffix}", sound)
    real = music.write(folder / "tones" / "drums.mp3", np.stack([music.drums(n, 150) for n in (0, 1)]), layout="stereo")
    with Library(folder / "data") as library:
        library.scan([folder / "tones"])
        with open_window(library) as window:
            hub = window.hub
            tones = {suffix: library.song_ids(f"-title:drums {suffix}", "title") for suffix in SUFFIXES}
            for suffix, song_ids in tones.items():
                print(f"{suffix}: {responses(hub.jukebox, song_ids)}", flush=True)
            hub.jukebox.play_now(library.songs_at(real)[0])
            print(f"Playing an MP3: {cost()}")
            hub.jukebox.set_output(equaliser=PRESETS["Voices"], levelling="track")
            print(f"With levelling and the equaliser: {cost()}")
            hub.jukebox.set_output(equaliser=(), levelling="off")
            hub.jukebox.pause(True)
            print(f"Paused: {cost()}")
            hub.scanner.scan([Path(sys.argv[1])])
            during = responses(hub.jukebox, tones[".mp3"])
            print(f".mp3 during a scan: {during}{'' if hub.scanner.busy else ' (but the scan ended too soon)'}")


def drag(canvas, random):
    """The whole map, from anywhere to anywhere. Songs are carried in a loop that made-up events would never end."""
    start, end = (QPoint(random.randrange(canvas.width()), random.randrange(canvas.height())) for _ in range(2))
    if canvas._song_at(start.toPointF()) or canvas._selection_at(start.toPointF()):
        rest(0.01)
        return
    QTest.mousePress(canvas, Qt.MouseButton.LeftButton, pos=start)
    for step in range(1, 21):
        QTest.mouseMove(canvas, start + (end - start) * step / 20)
        rest(0.01)
    QTest.mouseRelease(canvas, Qt.MouseButton.LeftButton, pos=end)


def keep_scanning(until):
    """In this process, as the window's own scan is, but from scratch again and again."""
    while time.monotonic() < until:
        with TemporaryDirectory() as folder, Library(folder) as library:
            library.scan([sys.argv[1]])


def keep_syncing(library, folder, until):
    """Another format each time, so that everything is converted again."""
    device = add_device(library, "Busy", folder, song_ids=tuple(library.song_ids("title:steady")))
    for done, format in enumerate(cycle(("mp3", "opus", "aac"))):
        if time.monotonic() > until:
            print(f"{done} converting syncs")
            return
        sync_device(library, change_device(library, device.id, format=format))


def dropouts(folder, minutes):
    """A steady tone in files of 20 s. Any sample that is missing, added or silent breaks its recurrence."""
    for number in range(round(3 * minutes) + 3):
        music.write(folder / "steady" / f"{number:03}.flac", music.tone(PITCHES[0], 20), title="steady")
    random = Random(0)
    make_library(folder / "large", sys.argv[1], MAP_SONGS)
    with Library(folder / "large") as library, open_window(library) as window:
        library.new_scan([folder / "steady"]).run(analyse=False)
        hub = window.hub
        hub.go("map")
        hub.jukebox.play_list("Steady", library.song_ids("title:steady"), 0)
        wait(lambda: hub.jukebox.position > 1)
        moves = 0
        with speakers.Recording() as recording:
            until = time.monotonic() + 60 * minutes
            scanning = threading.Thread(target=keep_scanning, args=[until])
            scanning.start()
            syncing = threading.Thread(target=keep_syncing, args=[library, folder / "device", until])
            syncing.start()
            while time.monotonic() < until:
                drag(window.view.canvas, random)
                moves += 1
        syncing.join()
    scanning.join()
    samples = recording.samples
    residue = samples[2:] + samples[:-2] - 2 * np.cos(2 * np.pi * PITCHES[0] / speakers.RATE) * samples[1:-1]
    breaks = np.unique(np.flatnonzero(np.abs(residue) > 0.001) // speakers.RATE)
    print(f"{recording.seconds_of_sound:.0f} s of sound and {moves} drags; seconds with a break: {breaks.tolist()}")


if __name__ == "__main__":
    with speakers.private_pulseaudio() as os.environ["PULSE_SERVER"], TemporaryDirectory() as folder:
        commands(Path(folder))
        dropouts(Path(folder), float(sys.argv[2]) if sys.argv[2:] else 10)
