"""Excerpts of a song, at a cost that does not grow with the song's length.

Sound is (2, samples) at RATE: the middle, which is the mean of the channels, and the side, half of left less right.
"""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from playlistgen.audio.container import NOT_MUSIC
from playlistgen.audio.samples import SampleReader
from playlistgen.domain import AudioError, Floats, UnanalysableError

RATE = 22_050
EXCERPTS = 3  # for the model and the sketch
SOUND_EXCERPTS = 4  # for the other facets, since a texture is less steady than a style
MOST_EXCERPTS = 5  # where those leave the singer or the beat in doubt
EXCERPT_SECONDS = 6.0
SHORTEST_SECONDS = 2.0
SILENCE = 10 ** (-70 / 20)
# The eighths of a song, in the order in which they are heard. Stored Style vectors come from the first three.
_EIGHTHS = (1, 4, 6, 3, 7, 0, 2, 5)
# Places within each, tried in turn when excerpts fall into silence, such as the gap before a hidden track.
_OFFSETS = (0.5, 0.0, 0.25, 0.75)
_OPENING_SECONDS = 48.0
_MIDDLE_AND_SIDE = np.array([[0.5, 0.5], [0.5, -0.5]], np.float32)

_PROBES = 10
_PROBE_SECONDS = 2.0
_FRAME = 1024
_BAND_EDGES = np.geomspace(2, _FRAME // 2, 11).astype(int)


class Excerpt(NamedTuple):
    at: float  # seconds into the song, as well as seeking can tell
    sound: Floats


def _read(reader: SampleReader, start: float, seconds: float) -> Floats:
    return _MIDDLE_AND_SIDE @ reader.read(round(start * RATE), round(seconds * RATE), RATE).T


def _audible_part(at: float, sound: Floats) -> Excerpt:
    """Without leading and trailing silence."""
    loud = np.abs(sound).max(axis=0) > SILENCE
    first, last = (int(loud.argmax()), len(loud) - int(loud[::-1].argmax())) if loud.any() else (0, 0)
    return Excerpt(at + first / RATE, sound[:, first:last])


def excerpts_of(path: Path, start: float = 0.0, end: float | None = None) -> Generator[Excerpt, None, None]:
    """Audible stretches, read as they are asked for. The first EXCERPTS are spread over the song."""
    shortest = SHORTEST_SECONDS * RATE
    with closing(SampleReader(path, playing=False)) as reader:
        length = (end or reader.duration) - start
        found = False
        for offset, eighth in product(_OFFSETS, _EIGHTHS) if length > EXCERPTS * EXCERPT_SECONDS else ():
            at = (length - EXCERPT_SECONDS) * (eighth + offset) / len(_EIGHTHS)
            excerpt = _audible_part(at, _read(reader, start + at, EXCERPT_SECONDS))
            if excerpt.sound.shape[1] >= shortest:
                found = True
                yield excerpt
        if found:
            return
        # It is short, or its header misstates the length.
        opening = _read(reader, start, min(_OPENING_SECONDS, length) if end else _OPENING_SECONDS)
        if not opening.size and reader.duration > SHORTEST_SECONDS:
            raise AudioError(NOT_MUSIC)
    at, sound = _audible_part(0.0, opening)
    if sound.shape[1] < shortest:
        raise UnanalysableError("too short to analyse" if opening.shape[1] < shortest or sound.size else "silent")
    parts = np.array_split(sound, max(1, round(sound.shape[1] / RATE / EXCERPT_SECONDS)), axis=1)
    yield from (Excerpt(at + number * parts[0].shape[1] / RATE, part) for number, part in enumerate(parts))


def read_excerpts(path: Path, start: float = 0.0, end: float | None = None, count: int = EXCERPTS) -> list[Excerpt]:
    with closing(excerpts_of(path, start, end)) as excerpts:
        return list(islice(excerpts, count))


def read_stretches(path: Path, starts: Iterable[float], seconds: float) -> Iterator[Floats]:
    """Of the middle alone."""
    with closing(SampleReader(path, playing=False)) as reader:
        yield from (_read(reader, start, seconds)[0] for start in starts)


def _band_levels(samples: Floats) -> Floats:
    frames = samples[: len(samples) // _FRAME * _FRAME].reshape(-1, _FRAME) * np.hanning(_FRAME)
    power = (np.abs(np.fft.rfft(frames)) ** 2).mean(axis=0)
    return np.asarray(np.log10(np.add.reduceat(power, _BAND_EDGES[:-1]) + 1e-6), np.float32)


def typical_start(path: Path, start: float, duration: float, seconds: float) -> float:
    """Seconds into the song: of some audible places, the one whose spectrum is nearest to all the others."""
    if duration <= 1.5 * seconds:
        return 0.0
    places = np.linspace(0.05, 0.9, _PROBES) * (duration - seconds)
    probes = list(read_stretches(path, (start + places + _PROBE_SECONDS).tolist(), _PROBE_SECONDS))
    audible = [n for n, samples in enumerate(probes) if len(samples) >= _FRAME and np.abs(samples).max() > SILENCE]
    if not audible:
        return 0.0
    levels = np.array([_band_levels(probes[n]) for n in audible])
    return float(places[audible[np.abs(levels[:, None] - levels).sum(axis=(1, 2)).argmin()]])
