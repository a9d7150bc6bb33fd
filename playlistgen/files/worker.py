"""The worker process: one JSON request a line on stdin, one JSON answer a line on stdout."""

import io
import json
import os
import sys
from collections.abc import Callable
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from playlistgen.audio.container import holds_video
from playlistgen.audio.decode import read_timed_excerpts
from playlistgen.audio.features.facets import SOUND, STYLE
from playlistgen.audio.fingerprint import fingerprint
from playlistgen.audio.processes import claim_stdout
from playlistgen.domain import AudioError, Floats, ModelError, UnanalysableError, long_path
from playlistgen.files.cue import songs_in
from playlistgen.files.placeholders import is_placeholder
from playlistgen.files.walk import MAYBE_VIDEO

if TYPE_CHECKING:
    from playlistgen.audio.features.tagger import Tagger


def _list(path: Path, identify: bool, sheets: list[str], encoding: str) -> dict[str, Any]:
    if path.suffix.lower() in MAYBE_VIDEO and holds_video(path):
        return {"is_video": True}
    songs, refusals = songs_in(path, sheets, encoding)
    return {
        "tags": list(map(asdict, songs)),
        "refusals": refusals,
        "fingerprint": fingerprint(path) if identify else "",
    }


def _compare(path: Path, start: float, duration: float, sketch: str) -> dict[str, Any]:
    from playlistgen.audio.waveform_match import likeness

    return {"likeness": likeness(bytes.fromhex(sketch), path, start, duration)}


def _sketch(path: Path, start: float, end: float | None) -> dict[str, Any]:
    from playlistgen.audio.waveform_match import sketch_of

    return {"sketch": sketch_of(read_timed_excerpts(path, start, end)).hex()}


@cache
def _tagger(model_folder: str) -> "Tagger":
    from playlistgen.audio.features.tagger import load_tagger

    return load_tagger(Path(model_folder))


def _style(model_folder: str, sounds: list[Floats]) -> tuple[dict[str, list[float]], dict[str, Any]]:
    """Its vector and the rest of its answer. Trouble with the model is no fault of the song."""
    from playlistgen.audio.features.style import hear_style

    try:
        style = hear_style(_tagger(model_folder), sounds)
    except ModelError as error:
        return {}, {"model_problem": str(error)}
    return {STYLE.name: style.vector.tolist()}, {"heard": style.words, "energy": style.energy}


def _analyse(path: Path, start: float, end: float | None, model_folder: str | None) -> dict[str, Any]:
    # SciPy is slow to import, and listing must not wait for it.
    from playlistgen.audio.features.descriptor import describe
    from playlistgen.audio.waveform_match import sketch_of

    answer: dict[str, Any] = {"fingerprint": fingerprint(path)}
    try:
        excerpts = read_timed_excerpts(path, start, end)
    except UnanalysableError as error:
        return answer | {"trouble": "unanalysable", "reason": str(error)}
    sounds = [excerpt.sound for excerpt in excerpts]
    answer["sketch"] = sketch_of(excerpts).hex()
    description = describe(sounds)
    vectors, heard = _style(model_folder, sounds) if model_folder else ({}, {})
    vectors[SOUND.name] = description.vector.tolist()
    return answer | heard | {"vectors": vectors, "tempo": description.tempo, "loudness": description.loudness}


_JOBS: dict[str, Callable[..., dict[str, Any]]] = {
    "list": _list,
    "analyse": _analyse,
    "compare": _compare,
    "sketch": _sketch,
}


def _answer(job: str, name: str, arguments: list[Any]) -> dict[str, Any]:
    path = long_path(Path(name))
    try:
        if is_placeholder(path.stat()):  # since it was listed
            return {"trouble": "unreachable", "reason": "it is only in the cloud"}
        with open(path, "rb") as file:
            if not file.read(1):
                raise AudioError("the file is empty")
        return _JOBS[job](path, *arguments)
    except AudioError as error:
        return {"trouble": "failed", "reason": str(error)}
    except OSError as error:
        return {"trouble": "unreachable", "reason": (error.strerror or str(error)).lower()}
    except ImportError as error:
        return {"trouble": "worker", "reason": str(error)}
    except Exception as error:  # parsers of untrusted files raise anything, and it must cost one file only
        return {
            "trouble": "failed",
            "reason": f"the file could not be read ({type(error).__name__}: {error})",
        }


def serve() -> None:
    answers = io.TextIOWrapper(claim_stdout())
    if hasattr(os, "nice"):
        os.nice(15)
    print("{}", file=answers, flush=True)
    for line in sys.stdin:
        print(json.dumps(_answer(*json.loads(line))), file=answers, flush=True)


if __name__ == "__main__":
    serve()
