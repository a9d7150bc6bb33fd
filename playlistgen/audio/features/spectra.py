"""Spectrograms as librosa defines them, in float32. Each is tested against librosa.

The analyser does not import it: its filter banks alone cost every worker two seconds, and a quarter of a minute
of compiling after an install.
"""

from functools import cache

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
def mel_filters(rate: int = RATE, frame: int = FRAME, bands: int = MEL_BANDS) -> Floats:
    """(bins, bands): triangles of equal area on Slaney's scale, which is linear up to 1 kHz, its 15th step."""
    mels = np.linspace(0, 15 + 27 * np.emath.logn(6.4, rate / 2000), bands + 2)
    corners = np.where(mels < 15, mels * 200 / 3, 1000 * 6.4 ** ((mels - 15) / 27))
    hertz = np.fft.rfftfreq(frame, 1 / rate)
    triples = sliding_window_view(corners, 3)
    return np.array([np.interp(hertz, own, [0, 2 / (own[2] - own[0]), 0]) for own in triples], np.float32).T


@cache
def _chroma_filters() -> Floats:
    """(bins, 12) from C: a bell around each pitch class, fading with the octaves from 880 Hz."""
    semitones = 12 * np.log2(np.arange(PITCH_FRAME // 2 + 2).clip(2**-1.5) * RATE / PITCH_FRAME / 880)
    pitch = semitones[:-1, None]
    width = np.diff(semitones).clip(1)[:, None]
    bells = np.exp(-2 * (((pitch - np.arange(3, 15) + 6) % 12 - 6) / width) ** 2)
    return np.asarray(bells / np.linalg.norm(bells, axis=1, keepdims=True) * np.exp(-((pitch / 24) ** 2) / 2), "f4")


def spectrogram(samples: Floats, frame: int = FRAME, hop: int = HOP) -> Floats:
    """(frames, frame // 2 + 1): `abs(librosa.stft(center=False)).T`."""
    spectrum = scipy.fft.rfft(sliding_window_view(samples, frame)[::hop] * _window(frame), overwrite_x=True)
    return np.asarray(np.abs(spectrum), np.float32)


def mel_decibels(power: Floats) -> Floats:
    """(frames, MEL_BANDS), floored 80 dB under the loudest cell."""
    decibels = 10 * np.log10(np.maximum(power @ mel_filters(), 1e-10))
    return np.asarray(np.maximum(decibels, decibels.max() - 80), np.float32)


def cepstra(decibels: Floats) -> Floats:
    """(frames, COEFFICIENTS) MFCCs."""
    return np.asarray(scipy.fft.dct(decibels, norm="ortho")[:, :COEFFICIENTS], np.float32)


def chromagram(magnitudes: Floats) -> Floats:
    """(frames, 12) pitch classes from frames of PITCH_FRAME; each sums to one, or to zero in silence."""
    chroma = magnitudes @ _chroma_filters()
    return np.asarray(chroma / (chroma.sum(axis=1, keepdims=True) + 1e-9), np.float32)
