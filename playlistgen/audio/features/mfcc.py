"""Plain MFCCs from librosa, as in Mandel, Poliner and Ellis: the baseline that the descriptor is measured against."""

from pathlib import Path

import librosa
import numpy as np

from playlistgen.audio.excerpts import RATE, read_excerpts
from playlistgen.domain import Floats


def read_mfccs(path: Path, start: float = 0.0, end: float | None = None) -> Floats:
    """(frames, 13), 100 frames a second, from eight excerpts."""
    parts = [
        librosa.feature.mfcc(y=middle, sr=RATE, n_mfcc=13, n_fft=512, hop_length=RATE // 100, n_mels=40, center=False)
        for _, (middle, _) in read_excerpts(path, start, end, count=8)
    ]
    return np.hstack(parts).T
