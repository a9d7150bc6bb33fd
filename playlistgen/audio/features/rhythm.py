"""Rhythm, from mel spectrograms in decibels, and the tempo of music that has a steady beat.

The choice among tempos is librosa's, and is tested against it. Importing librosa for it would cost each worker
170 MB and three seconds.
"""

from collections.abc import Iterable

import numpy as np
import scipy.fft
from scipy.ndimage import uniform_filter1d

from playlistgen.audio.features import spectra
from playlistgen.domain import Floats

_BANDS, _ONSET_BANDS = 8, 4
_RATE_EDGES_HZ = np.geomspace(0.5, 20, 10)
_MODULATION_FRAMES = 512  # longer than any excerpt
_BEAT_LAGS = slice(8, 160)  # a fifth of a second to nearly four

# Lags in frames. A few even notes repeat at short lags; only a steady beat is still in step a bar or two later.
_LONGEST_BEAT = 130
_BAR_LAGS = slice(65, 173)  # from a second and a half to four
_LEAST_STEADINESS = 0.32  # how well the onsets must repeat at one of those through the whole song, from 0 to 1
_SURE_STEADINESS = 0.45  # under it, a few excerpts may agree by chance
_SWELL_FRAMES = 43  # changes slower than a second are dynamics, not beats
_FAINTEST_ONSETS = 0.25  # dB, RMS. The notes of a held chord beat against each other, but more faintly
FASTEST_BPM = 200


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


def _repetition(decibels: Floats) -> Floats:
    """The autocorrelation of an excerpt's onsets. librosa's tempogram has one for each frame, at far greater cost."""
    onsets = np.maximum(np.diff(decibels, axis=0), 0).mean(axis=1)
    # A beat that falls between two frames would otherwise lose to its double.
    onsets = np.convolve(onsets - uniform_filter1d(onsets, _SWELL_FRAMES), [0.25, 0.5, 0.25], "same")
    correlation = np.correlate(np.pad(onsets, (0, _BAR_LAGS.stop)), onsets, "valid")
    return np.asarray(correlation / max(correlation[0], len(onsets) * _FAINTEST_ONSETS**2), np.float32)


def _steadiness(repetition: Floats, frames: float) -> float:
    """At a long lag, less of an excerpt overlaps itself."""
    overlap = 1 - np.arange(len(repetition)) / frames
    return float((repetition / overlap.clip(1 / 3))[_BAR_LAGS].max())


def likeliest_lag(repetition: Floats) -> int:
    """Of lags that repeat about equally well, the one nearest to 120 bpm."""
    bpm = 60 * spectra.FRAMES_PER_SECOND / np.arange(1, len(repetition))
    log_prior = np.where(bpm < FASTEST_BPM, -0.5 * np.log2(bpm / 120) ** 2, -np.inf)
    return 1 + int(np.argmax(np.log1p(1e6 * repetition[1:]) + log_prior))


def tempo(mel_decibels: list[Floats], further: Iterable[Floats] = ()) -> float | None:
    """In beats a minute, from the spectrogram of each excerpt."""
    repetition = np.mean([_repetition(decibels) for decibels in mel_decibels], axis=0)
    steadiness = _steadiness(repetition, sum(map(len, mel_decibels)) / len(mel_decibels))
    if steadiness < _LEAST_STEADINESS:
        return None
    if steadiness < _SURE_STEADINESS and (more := list(further)):
        return tempo(mel_decibels + more)
    lag = likeliest_lag(np.maximum(repetition[:_LONGEST_BEAT], 0))
    # Whole frames are 5 bpm apart; a parabola through the peak lands between them.
    before, peak, after = repetition[lag - 1 : lag + 2]
    shift = np.clip(0.5 * (before - after) / min(before - 2 * peak + after, -1e-9), -0.5, 0.5)
    return float(60 * spectra.FRAMES_PER_SECOND / (lag + shift))
