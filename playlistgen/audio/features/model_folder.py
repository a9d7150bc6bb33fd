"""Finding the model, and making sure that it is whole."""

import hashlib
import json
from functools import cache
from pathlib import Path

import numpy as np

from playlistgen.domain import Floats, ModelError, shown_path

BUILT_IN_MODEL = Path(__file__).parents[2] / "model"
_NAME = "MSD_musicnn"
_LARGEST_BYTES = 2**26


def model_error(folder: Path, cause: str) -> ModelError:
    if folder == BUILT_IN_MODEL:
        remedy = "Install playlistgen again, or choose another model folder in Settings or with --model."
    else:
        remedy = "Choose the built-in model or another folder in Settings or with --model."
    loss = "Style, mood and voice cannot be analysed"
    return ModelError(f"{loss}, because the model in {shown_path(folder)} {cause}. {remedy}")


def read_model(folder: Path) -> bytes:
    """The network, as ONNX."""
    network = folder / "model.onnx"
    listing = folder / "manifest.json"
    for file in (network, listing):
        if not file.is_file():
            raise model_error(folder, f"is missing: there is no {file.name}")
        if file.stat().st_size > _LARGEST_BYTES:
            raise model_error(folder, f"is not {_NAME}: {file.name} is too large")
    try:
        model = network.read_bytes()
        manifest = json.loads(listing.read_bytes())
        name = manifest["model"]
        checksum = manifest["sha256"]
    except OSError as error:
        raise model_error(folder, f"cannot be read: {error.strerror}") from error
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise model_error(folder, "is damaged: manifest.json cannot be understood") from error
    if name != _NAME:  # what another network hears cannot be compared with the songs analysed so far
        raise model_error(folder, f"is not {_NAME}")
    if hashlib.sha256(model).hexdigest() != checksum:
        raise model_error(folder, "is damaged: model.onnx does not match its checksum")
    return model


@cache
def tag_layer() -> Floats:
    """(201, 50): `embedding @ layer[:-1] - layer[-1]` is by how much each tag's logit exceeds its usual one."""
    try:
        return np.asarray(np.load(BUILT_IN_MODEL / "tags.npy"), np.float32)
    except (OSError, ValueError, EOFError) as error:
        raise ModelError("Words for the sound need the built-in model, which is damaged. Install again.") from error


def model_problem(folder: Path) -> str:
    """What is wrong and how to mend it, or nothing."""
    try:
        read_model(folder)
    except ModelError as error:
        return str(error)
    return ""
