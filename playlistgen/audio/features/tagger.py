"""The musicnn tagger of Pons and Serra, run on a few short patches of a song."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soxr

from playlistgen.audio.excerpts import RATE
from playlistgen.audio.features import spectra
from playlistgen.audio.features.model_folder import model_error, read_model
from playlistgen.audio.inference import open_session
from playlistgen.domain import Floats

# The input that the network was trained on.
_RATE, _FRAME, _HOP, _BANDS, _FRAMES = 16_000, 512, 256, 96, 187
_PATCH_SAMPLES = (_FRAMES - 1) * _HOP + _FRAME


class Tagging(NamedTuple):
    """A row for each patch."""

    embeddings: Floats  # (patches, 200)
    logits: Floats  # (patches, 50), for `facets.TAGS`


def mel_patch(samples: Floats) -> Floats:
    """(187, 96) from the middle three seconds of mono sound at RATE. Shorter sound is repeated."""
    wanted = _PATCH_SAMPLES * RATE // _RATE + 2
    start = max(0, len(samples) - wanted) // 2
    patch = np.resize(soxr.resample(samples[start : start + wanted], RATE, _RATE), _PATCH_SAMPLES)
    power = np.square(spectra.spectrogram(patch, _FRAME, _HOP))
    return np.asarray(np.log10(10_000 * (power @ spectra.filter_bank("model_mel")) + 1), np.float32)


class Tagger:
    def __init__(self, model: bytes) -> None:
        self._session = open_session(model)

    def run(self, patches: Sequence[Floats]) -> Tagging:
        # One at a time, which keeps the largest tensors within the processor's cache.
        outputs = [self._session.run(["embedding", "logits"], {"patches": patch[None]}) for patch in patches]
        return Tagging(*(np.concatenate(parts) for parts in zip(*outputs, strict=True)))


def load_tagger(folder: Path) -> Tagger:
    model = read_model(folder)
    try:
        tagger = Tagger(model)
        tagger.run([np.zeros((_FRAMES, _BANDS), np.float32)])
    except Exception as error:  # onnxruntime's errors have no common base
        raise model_error(folder, "is damaged: model.onnx cannot be run") from error
    return tagger
