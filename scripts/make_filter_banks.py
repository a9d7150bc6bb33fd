"""Has librosa make the filter banks that the analysis loads. A test fails when the stored ones differ from its own."""

import librosa
import numpy as np

from playlistgen.audio.excerpts import RATE
from playlistgen.audio.features import spectra


def filter_banks():
    return {
        "mel": librosa.filters.mel(sr=RATE, n_fft=spectra.FRAME, n_mels=spectra.MEL_BANDS).T,
        "chroma": librosa.filters.chroma(sr=RATE, n_fft=spectra.PITCH_FRAME).T,
        "model_mel": librosa.filters.mel(sr=16_000, n_fft=512, n_mels=96).T,
    }


if __name__ == "__main__":
    np.savez_compressed(spectra.FILTER_BANKS, **filter_banks())
