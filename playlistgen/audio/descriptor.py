"""From excerpts to the six facets of `facets.FACETS`, with tempo and loudness for display."""

from dataclasses import dataclass

import numpy as np
import scipy.fft

from playlistgen.audio import spectra
from playlistgen.domain import Floats

_BANDS = 8
_RATE_EDGES_HZ = np.geomspace(0.5, 20, 10)
_FLATNESS_EDGES = np.geomspace(4, 512, _BANDS + 1).astype(int)  # bins, from 86 Hz up
_MODULATION_FRAMES = 512  # longer than any excerpt
_TEMPO_LAGS = 86  # two seconds
_SHORTEST_LAG = 11  # 235 bpm


@dataclass(frozen=True)
class Description:
    vector: Floats
    tempo: float | None  # beats a minute; None without a pulse
    loudness: float  # dB, RMS against full scale


def _texture(cepstra: Floats) -> Floats:
    """The matrix logarithm of the covariance, in which straight-line distance suits covariances."""
    values, axes = np.linalg.eigh(np.cov(cepstra.T) + 1e-2 * np.eye(cepstra.shape[1]))
    logarithm = (axes * np.log(values)) @ axes.T
    return np.asarray(logarithm[np.triu_indices(len(values))], np.float32)


def _modulation(decibels: Floats) -> Floats:
    """(bands, rates): how strongly each band's level swings at each rate."""
    levels = decibels.reshape(len(decibels), _BANDS, -1).mean(axis=2)[:_MODULATION_FRAMES].T
    swings = (levels - levels.mean(axis=1, keepdims=True)) * np.hanning(levels.shape[1])
    power = np.abs(scipy.fft.rfft(swings, _MODULATION_FRAMES)) ** 2 / levels.shape[1]
    edges = np.round(_RATE_EDGES_HZ * _MODULATION_FRAMES / spectra.FRAMES_PER_SECOND).astype(int)
    return np.asarray(np.add.reduceat(power, edges, axis=1)[:, :-1] / np.diff(edges), np.float32)


def band_flatness(power: Floats) -> Floats:
    """(frames, bands): the log of geometric over arithmetic mean; 0 for noise, far below for a note."""
    floored = power + np.float32(1e-10)
    widths = np.diff(_FLATNESS_EDGES)
    mean_log = np.add.reduceat(np.log(floored), _FLATNESS_EDGES, axis=1)[:, :-1] / widths
    mean = np.add.reduceat(floored, _FLATNESS_EDGES, axis=1)[:, :-1] / widths
    return np.asarray(mean_log - np.log(mean), np.float32)


def _harmony(chromas: list[Floats]) -> Floats:
    """Transposing rotates a chroma vector, which leaves the magnitudes of its DFT alone."""
    chords = np.abs(scipy.fft.rfft(np.concatenate(chromas)))[:, 1:]
    scales = np.abs(scipy.fft.rfft([chroma.mean(axis=0) for chroma in chromas]))[:, 1:]
    return np.concatenate([chords.mean(axis=0), chords.std(axis=0), scales.mean(axis=0)])


def _tempo(mel_decibels: list[Floats]) -> float | None:
    """librosa's method, with one autocorrelation for each excerpt instead of one for each frame."""
    pulse = np.zeros(_TEMPO_LAGS)
    for decibels in mel_decibels:
        onsets = np.maximum(np.diff(decibels, axis=0), 0).mean(axis=1)
        # A beat that falls between two frames would otherwise lose to its double.
        onsets = np.convolve(onsets - onsets.mean(), [0.25, 0.5, 0.25], "same")
        correlation = np.correlate(onsets, onsets, "full")[len(onsets) - 1 :][:_TEMPO_LAGS]
        pulse[: len(correlation)] += correlation
    if pulse[0] < 1:
        return None
    pulse = np.maximum(pulse / pulse[0], 0)
    lags = np.arange(_SHORTEST_LAG, _TEMPO_LAGS - 1)
    octaves_from_120 = np.log2(60 * spectra.FRAMES_PER_SECOND / lags / 120)
    lag = lags[np.argmax(pulse[lags] * np.exp(-0.5 * octaves_from_120**2))]
    if pulse[lag] < 0.05:
        return None
    # Whole frames are 5 bpm apart; a parabola through the peak lands between them.
    before, peak, after = pulse[lag - 1 : lag + 2]
    shift = np.clip(0.5 * (before - after) / min(before - 2 * peak + after, -1e-9), -0.5, 0.5)
    return float(60 * spectra.FRAMES_PER_SECOND / (lag + shift))


def describe(excerpts: list[Floats]) -> Description:
    """Excerpts are mono at `decode.RATE` and at least a second long."""
    powers = [spectra.power_spectrogram(samples) for samples in excerpts]
    decibels = [spectra.mel_decibels(power) for power in powers]
    cepstra = [spectra.cepstra(levels) for levels in decibels]
    every_frame = np.concatenate(cepstra)
    flatness = np.concatenate([band_flatness(power) for power in powers])
    facets = [
        every_frame.mean(axis=0),
        _texture(every_frame),
        np.concatenate([np.diff(frames, axis=0) for frames in cepstra]).std(axis=0),
        np.log(np.mean([_modulation(levels) for levels in decibels], axis=0) + 1e-3).ravel(),
        np.concatenate([flatness.mean(axis=0), flatness.std(axis=0)]),
        _harmony([spectra.chromagram(samples) for samples in excerpts]),
    ]
    energy = sum(float(samples @ samples) for samples in excerpts) / sum(map(len, excerpts))
    return Description(
        np.concatenate(facets).astype(np.float32), _tempo(decibels), float(10 * np.log10(energy + 1e-12))
    )
