"""Makes the model folder from the makers' own release of musicnn. The wheel's build hook and the installers use it."""

import hashlib
import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import numpy as np

from model_build.checkpoint import read_checkpoint
from model_build.graph import build_graph, tag_layer

REQUIREMENT = "musicnn==0.1.0 --hash=sha256:f38a4890c648c1ddbb141c5d96d2b0a8cfcd36746002d896989f7b88beb65cfa"
# Never an MTT checkpoint: their training music overlaps the clips that the measurements use.
_CHECKPOINT = "musicnn/MSD_musicnn"
_CREDIT = """model.onnx is the MSD_musicnn checkpoint of musicnn 0.1.0, converted to ONNX, to compute the same.
tags.npy is its last layer.
It is by Jordi Pons and Xavier Serra: "musicnn: Pre-trained convolutional neural networks for music audio tagging"
(ISMIR 2019, late-breaking demo). It was trained on the Million Song Dataset. Its licence follows.
"""


def download_release(folder: Path) -> Path:
    """Without its dependencies, which no longer install."""
    (folder / "requirements.txt").write_text(REQUIREMENT)
    options = ["--quiet", "--no-deps", "--only-binary=:all:", "--require-hashes", "--disable-pip-version-check"]
    places = ["--requirement", folder / "requirements.txt", "--dest", folder]
    if subprocess.run([sys.executable, "-m", "pip", "download", *options, *places]).returncode:
        raise SystemExit(
            "The model could not be made, because pip could not fetch musicnn 0.1.0. Without a network, "
            "set PIP_FIND_LINKS to a folder that holds its wheel."
        )
    return next(folder.glob("musicnn-*.whl"))


def read_weights(release: Path) -> dict:
    with ZipFile(release) as wheel:
        return read_checkpoint(wheel.read(f"{_CHECKPOINT}/.index"), wheel.read(f"{_CHECKPOINT}/.data-00000-of-00001"))


def write_model_folder(folder: Path) -> None:
    with TemporaryDirectory() as work:
        release = download_release(Path(work))
        weights = read_weights(release)
        model = build_graph(weights).SerializeToString()
        with ZipFile(release) as wheel:
            licence = wheel.read("musicnn-0.1.0.dist-info/LICENSE.md").decode()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "model.onnx").write_bytes(model)
    np.save(folder / "tags.npy", tag_layer(weights))
    (folder / "CREDIT.txt").write_text(_CREDIT + licence, "utf-8")
    manifest = {"model": "MSD_musicnn", "sha256": hashlib.sha256(model).hexdigest()}
    (folder / "manifest.json").write_text(json.dumps(manifest, indent=1) + "\n", "utf-8")
