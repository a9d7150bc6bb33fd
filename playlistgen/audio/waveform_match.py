"""Whether a file holds a known recording, in whatever format, by a sketch of its waveform that outlives its file."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import scipy.fft

from playlistgen.audio.excerpts import RATE, SILENCE, Excerpt, read_stretches
from playlistgen.domain import DIFFERENT_BELOW, Floats

# Sketches are stored, so none of these can change.
_SNIPPETS, _SAMPLES = 3, 128
_SPAN = 3 * RATE // 2
# Where a snippet is sampled: unevenly, so that no two pitches look alike.
_POSITIONS = np.arange(_SAMPLES) * (_SPAN // _SAMPLES) + np.arange(_SAMPLES) ** 3 % 251
_SNIPPET = np.dtype([("at", "<f4"), ("samples", "i1", _SAMPLES)])
# Seeking in an MP3 of variable bit rate is good to about a hundredth of its length.
_LEEWAY_SECONDS, _LEEWAY_SHARE, _MOST_LEEWAY = 3.0, 0.01, 20.0


def sketch_of(excerpts: Sequence[Excerpt]) -> bytes:
    """A few samples from the loudest stretch of each third of the song."""
    snippets = [
        (at + first / RATE, sound[0, first + _POSITIONS])
        for at, sound in sorted(excerpts, key=lambda excerpt: excerpt.at)
        for first in range(0, sound.shape[1] - _SPAN, _SPAN)
    ]
    loudness = np.array([np.abs(samples).sum() for _, samples in snippets])
    parts = np.array_split(np.arange(len(snippets)), _SNIPPETS)
    chosen = [snippets[part[loudness[part].argmax()]] for part in parts if len(part)]
    rows = [(at, np.round(127 * samples / peak)) for at, samples in chosen if (peak := np.abs(samples).max()) > SILENCE]
    return np.array(rows, _SNIPPET).tobytes()


def best_correlation(samples: Floats, around: Floats) -> float:
    """The cosine between a snippet and the stretch of `around` that fits it best, either way up."""
    lags = len(around) - _POSITIONS[-1]
    if lags < 1:
        return 0.0
    size = scipy.fft.next_fast_len(len(around), real=True)
    combs = np.zeros((2, size))
    combs[:, _POSITIONS] = samples, np.ones(_SAMPLES)
    sounds = scipy.fft.rfft([around, np.square(around, dtype=np.float64)], size)
    products, energies = scipy.fft.irfft(sounds * scipy.fft.rfft(combs).conj(), size)[:, :lags]
    return float(np.abs(products / np.sqrt(energies.clip(_SAMPLES * SILENCE**2) * (samples @ samples))).max())


def likeness(sketch: bytes, path: Path, start: float, duration: float) -> float | None:
    """The lowest correlation of the sketch's snippets with the song. None for an empty sketch."""
    snippets = np.frombuffer(sketch, _SNIPPET, len(sketch) // _SNIPPET.itemsize)
    leeway = min(_LEEWAY_SECONDS + _LEEWAY_SHARE * duration, _MOST_LEEWAY)
    starts = [max(0.0, start + at - leeway) for at in snippets["at"].tolist()]
    stretches = read_stretches(path, starts, _SPAN / RATE + 2 * leeway)
    correlations = []
    for correlation in map(best_correlation, snippets["samples"].astype(np.float32), stretches):
        correlations.append(correlation)
        if correlation < DIFFERENT_BELOW:
            break
    return min(correlations, default=None)
