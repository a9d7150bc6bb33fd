"""Rhythm, from mel spectrograms in decibels."""

import numpy as np
import scipy.fft

from playlistgen.audio.features import spectra
from playlistgen.domain import Floats

_BANDS, _ONSET_BANDS = 8, 4
_RATE_EDGES_HZ = np.geomspace(0.5, 20, 10)
_MODULATION_FRAMES = 512  # longer than any excerpt
_BEAT_LAGS = slice(8, 160)  # a fifth of a second to nearly four


def modulation(decibels: Floats) -> Floats:
    """(bands, rates): how strongly each band's level swings at each rate."""
    levels = decibels.reshape(len(decibels), _BANDS, -1).mean(axis=2)[:_MODULATION_FRAMES].T
    swings = (levels - levels.mean(axis=1, keepdims=True)) * np.hanning(levels.shape[1])
    power = np.abs(scipy.fft.rfft(swings, _MODULATION_FRAMES)) ** 2 / levels.shape[1]
    edges = np.round(_RATE_EDGES_HZ * _MODULATION_FRAMES / spectra.FRAMES_PER_SECOND).astype(int)
    return np.asarray(np.add.reduceat(power, edges, axis=1)[:, :-1] / np.diff(edges), np.float32)


def pulse(mel_decibels: list[Floats]) -> Floats:
    """For each of four bands, how exactly its onsets repeat, at whatever tempo, and how sharp they are."""
    repeats = []
    for decibels in mel_decibels:
        onsets = np.maximum(np.diff(decibels, axis=0), 0).reshape(len(decibels) - 1, _ONSET_BANDS, -1).mean(axis=2)
        spectrum = scipy.fft.rfft(onsets - onsets.mean(axis=0), 2 * _MODULATION_FRAMES, axis=0)
        correlation = scipy.fft.irfft(np.abs(spectrum) ** 2, axis=0)[: _BEAT_LAGS.stop]
        repeats.append(correlation / (correlation[0] + 1e-6))
    beats = np.array(repeats)[:, _BEAT_LAGS]
    usual = np.mean(repeats, axis=0)
    strengths = [beats.max(axis=1).mean(axis=0), beats.std(axis=1).mean(axis=0), usual[_BEAT_LAGS].max(axis=0)]
    return np.concatenate([*strengths, usual[1], usual[3]])
