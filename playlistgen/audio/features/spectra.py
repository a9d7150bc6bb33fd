"""Spectrograms in float32, as librosa defines them and with its filter banks.

Importing librosa would cost each worker 170 MB and two seconds, so `scripts/make_filter_banks.py` stores the banks.
"""

from functools import cache
from pathlib import Path

import numpy as np
import scipy.fft
from numpy.lib.stride_tricks import sliding_window_view

from playlistgen.audio.excerpts import RATE
from playlistgen.domain import Floats

FRAME = 1024
HOP = 512
FRAMES_PER_SECOND = RATE / HOP
MEL_BANDS = 40
COEFFICIENTS = 20
# Semitones in the bass are closer together than the bins of a short frame.
PITCH_FRAME = 4096
FILTER_BANKS = Path(__file__).with_name("filter_banks.npz")


@cache
def _window(size: int) -> Floats:
    return np.asarray(np.hanning(size + 1)[:-1], np.float32)


@cache
def filter_bank(name: str) -> Floats:
    """(bins, bands)."""
    with np.load(FILTER_BANKS) as banks:
        return np.asarray(banks[name])


def spectrogram(samples: Floats, frame: int = FRAME, hop: int = HOP) -> Floats:
    """(frames, frame // 2 + 1): `abs(librosa.stft(center=False)).T`."""
    spectrum = scipy.fft.rfft(sliding_window_view(samples, frame)[::hop] * _window(frame), overwrite_x=True)
    return np.asarray(np.abs(spectrum), np.float32)


def mel_decibels(power: Floats) -> Floats:
    """(frames, MEL_BANDS), floored 80 dB under the loudest cell."""
    decibels = 10 * np.log10(np.maximum(power @ filter_bank("mel"), 1e-10))
    return np.asarray(np.maximum(decibels, decibels.max() - 80), np.float32)


def cepstra(decibels: Floats) -> Floats:
    """(frames, COEFFICIENTS) MFCCs."""
    return np.asarray(scipy.fft.dct(decibels, norm="ortho")[:, :COEFFICIENTS], np.float32)


def chromagram(magnitudes: Floats) -> Floats:
    """(frames, 12) pitch classes from frames of PITCH_FRAME; each sums to one, or to zero in silence."""
    chroma = magnitudes @ filter_bank("chroma")
    return np.asarray(chroma / (chroma.sum(axis=1, keepdims=True) + 1e-9), np.float32)
