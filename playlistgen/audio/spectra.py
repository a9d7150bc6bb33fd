"""Spectrograms on librosa's filter banks.

The steps around the banks are float32 fast paths, each tested against librosa. Touching `librosa.core` or
`librosa.feature` would also make every worker compile numba code for half a minute after an install.
"""

from functools import cache

import librosa.filters
import numpy as np
import scipy.fft
from numpy.lib.stride_tricks import sliding_window_view

from playlistgen.audio.decode import RATE
from playlistgen.domain import Floats

FRAME = 1024
HOP = 512
FRAMES_PER_SECOND = RATE / HOP
MEL_BANDS = 40
COEFFICIENTS = 20
# Semitones in the bass are closer together than the bins of a short frame.
PITCH_FRAME = 4096


@cache
def _window(size: int) -> Floats:
    return np.asarray(np.hanning(size + 1)[:-1], np.float32)


@cache
def _mel_filters() -> Floats:
    return librosa.filters.mel(sr=RATE, n_fft=FRAME, n_mels=MEL_BANDS).T.astype(np.float32)


@cache
def _chroma_filters() -> Floats:
    return librosa.filters.chroma(sr=RATE, n_fft=PITCH_FRAME).T.astype(np.float32)


def power_spectrogram(samples: Floats, frame: int = FRAME, hop: int = HOP) -> Floats:
    """(frames, frame // 2 + 1): `abs(librosa.stft(center=False)).T ** 2`."""
    spectrum = scipy.fft.rfft(sliding_window_view(samples, frame)[::hop] * _window(frame), overwrite_x=True)
    return np.asarray(np.square(np.abs(spectrum)), np.float32)


def mel_decibels(power: Floats) -> Floats:
    """(frames, MEL_BANDS), floored 80 dB under the loudest cell."""
    decibels = 10 * np.log10(np.maximum(power @ _mel_filters(), 1e-10))
    return np.asarray(np.maximum(decibels, decibels.max() - 80), np.float32)


def cepstra(decibels: Floats) -> Floats:
    """(frames, COEFFICIENTS) MFCCs."""
    return np.asarray(scipy.fft.dct(decibels, norm="ortho")[:, :COEFFICIENTS], np.float32)


def chromagram(samples: Floats) -> Floats:
    """(frames, 12) pitch-class magnitudes; each frame sums to one, or to zero in silence."""
    chroma = np.sqrt(power_spectrogram(samples, PITCH_FRAME, PITCH_FRAME // 2)) @ _chroma_filters()
    return np.asarray(chroma / (chroma.sum(axis=1, keepdims=True) + 1e-9), np.float32)
