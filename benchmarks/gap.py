"""The join between two songs, as a null sink hears it.

Usage: python benchmarks/gap.py     (Linux, with PulseAudio installed)

Two steady tones are played in turn. A positive gap is added silence, and a negative one is overlap.
"""

import os
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import harness  # noqa: F401
import numpy as np

from playlistgen import Library
from playlistgen.app.playback import Jukebox

from support import music, speakers

SECONDS, JOINS, PITCHES = 4, 8, (1000, 3000)


def stretches(samples, hertz):
    """(start, end) in seconds of each time that the pitch sounds."""
    wave = samples * np.exp(2j * np.pi * hertz * np.arange(len(samples)) / speakers.RATE)
    on = np.abs(np.convolve(wave, np.hanning(132) / 66, "same")) > 0.075
    edges = np.flatnonzero(np.diff(on, prepend=False, append=False)).reshape(-1, 2) / speakers.RATE
    return [(start, end) for start, end in edges if end - start > 0.05]


def measure(folder, suffix):
    for number in range(JOINS + 1):
        music.write(folder / "music" / f"{number}{suffix}", music.tone(PITCHES[number % 2], SECONDS + number / 37))
    with Library(folder / "data") as library:
        library.new_scan([folder / "music"]).run(analyse=False)
        with closing(Jukebox(library)) as jukebox, speakers.Recording() as recording:
            jukebox.set_order(carry_on=False)
            jukebox.play_list("Tones", library.song_ids(), 0)
            jukebox.wait()
            speakers.wait_until(lambda: not jukebox.state.playing, 120)
            time.sleep(0.5)
    heard = np.array(sorted(stretch for hertz in PITCHES for stretch in stretches(recording.samples, hertz)))
    gaps = 1000 * (heard[1:, 0] - heard[:-1, 1])
    lost = 1000 * (sum(SECONDS + number / 37 for number in range(JOINS + 1)) - np.diff(heard).sum()) / (JOINS + 1)
    print(f"{suffix:6} median {np.median(gaps):4.0f} ms, from {gaps.min():.0f} to {gaps.max():.0f}", end="; ")
    print(f"{lost:.0f} ms lost from each song; {len(gaps)} joins")


if __name__ == "__main__":
    with speakers.private_pulseaudio() as os.environ["PULSE_SERVER"]:
        for suffix in sys.argv[1:] or (".flac", ".mp3", ".opus"):
            with TemporaryDirectory() as folder:
                measure(Path(folder), suffix)
