"""Finding the stretch of a song that is most like the whole."""

from pathlib import Path

import numpy as np

from playlistgen.audio.decode import SILENCE, read_stretches
from playlistgen.domain import Floats

_PROBES = 10
_PROBE_SECONDS = 2.0
_FRAME = 1024
_BAND_EDGES = np.geomspace(2, _FRAME // 2, 11).astype(int)


def _band_levels(samples: Floats) -> Floats:
    frames = samples[: len(samples) // _FRAME * _FRAME].reshape(-1, _FRAME) * np.hanning(_FRAME)
    power = (np.abs(np.fft.rfft(frames)) ** 2).mean(axis=0)
    return np.asarray(np.log10(np.add.reduceat(power, _BAND_EDGES[:-1]) + 1e-6), np.float32)


def typical_start(path: Path, start: float, duration: float, seconds: float) -> float:
    """Seconds into the song: of some audible places, the one whose spectrum is nearest to all the others."""
    if duration <= 1.5 * seconds:
        return 0.0
    places = np.linspace(0.05, 0.9, _PROBES) * (duration - seconds)
    probes = read_stretches(path, (start + places + _PROBE_SECONDS).tolist(), _PROBE_SECONDS)
    audible = [n for n, samples in enumerate(probes) if len(samples) >= _FRAME and np.abs(samples).max() > SILENCE]
    if not audible:
        return 0.0
    levels = np.array([_band_levels(probes[n]) for n in audible])
    return float(places[audible[np.abs(levels[:, None] - levels).sum(axis=(1, 2)).argmin()]])
