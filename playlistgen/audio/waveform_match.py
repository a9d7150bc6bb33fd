"""Whether two files hold the same recording, whatever their formats."""

from pathlib import Path

import numpy as np
import scipy.fft

from playlistgen.audio.decode import SILENCE, read_stretches
from playlistgen.domain import Floats

# Lossy copies keep the waveform; another take or mix of the same piece does not.
LEAST_CORRELATION = 0.9
_PLACES = (0.15, 0.45, 0.75)
_SECONDS = 2.0
# Seeking in an MP3 of variable bit rate is good to about a hundredth of its length.
_LEEWAY_SECONDS, _LEEWAY_SHARE, _MOST_LEEWAY = 2.5, 0.01, 20.0


def best_correlation(snippet: Floats, around: Floats) -> float:
    """The cosine between the snippet and the stretch of `around` that fits it best."""
    if len(around) < len(snippet):
        return 0.0
    size = scipy.fft.next_fast_len(len(around), real=True)
    products = scipy.fft.irfft(scipy.fft.rfft(around, size) * scipy.fft.rfft(snippet, size).conj(), size)
    running = np.concatenate([[0], np.cumsum(np.square(around, dtype=np.float64))])
    energies = np.maximum(running[len(snippet) :] - running[: -len(snippet)], len(snippet) * SILENCE**2)
    return float((products[: len(energies)] / np.sqrt(energies * (snippet @ snippet))).max())


def likeness(path: Path, start: float, other: Path, other_start: float, duration: float) -> float:
    """The lowest correlation of the waveforms at three places."""
    seconds = min(_SECONDS, duration / 6)
    leeway = min(_LEEWAY_SECONDS + _LEEWAY_SHARE * duration, _MOST_LEEWAY)
    snippets = read_stretches(path, [start + place * duration for place in _PLACES], seconds)
    starts = [max(0.0, other_start + place * duration - leeway) for place in _PLACES]
    pairs = zip(snippets, read_stretches(other, starts, seconds + 2 * leeway), strict=True)
    heard = [best_correlation(snippet, around) for snippet, around in pairs if len(snippet) and snippet.std() > SILENCE]
    return min(heard, default=0.0)
