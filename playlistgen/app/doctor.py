"""Checks of everything that playing and analysing depend on."""

import wave
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from playlistgen.app.library import Library
from playlistgen.audio.libvlc import libvlc_version
from playlistgen.audio.patience import holds_anything
from playlistgen.audio.workers import WorkerPool
from playlistgen.domain import AudioError, PlaylistgenError, counted, shown_path


@dataclass(frozen=True)
class Finding:
    subject: str
    well: bool
    detail: str


def _decoders() -> str:
    try:
        from playlistgen.audio.decode import describe_decoders
    except (ImportError, OSError) as error:
        raise AudioError(f"not installed completely: {error}") from error
    return describe_decoders()


def _analyser() -> str:
    with TemporaryDirectory(prefix="playlistgen-") as folder, closing(WorkerPool(1)) as pool:
        path = Path(folder, "noise.wav")
        with wave.open(str(path), "wb") as file:
            file.setparams((1, 2, 22_050, 0, "NONE", ""))
            file.writeframes(np.random.default_rng(0).integers(-8000, 8000, 88_200, np.int16).tobytes())
        answer = pool.analyse(path, 0, None).result()
    if answer.vector is None:
        raise AudioError(answer.reason)
    return "a worker analysed a generated file"


def _library(data_folder: Path | None) -> str:
    with Library(data_folder) as library:
        library.store.verify()
        counts = library.counts()
        states = "".join(f", {count:,} {status}" for status, count in counts.items() if count)
        away = "".join(
            f"; {shown_path(path)} is empty or not there" for path in library.folders() if not holds_anything(path)
        )
        return f"{shown_path(library.data_folder)}: {counted(sum(counts.values()), 'song')}{states}{away}"


def examine(data_folder: Path | None) -> Iterator[Finding]:
    checks: dict[str, Callable[[], str]] = {
        "libVLC": libvlc_version,
        "Decoders": _decoders,
        "Analyser": _analyser,
        "Library": lambda: _library(data_folder),
    }
    for subject, check in checks.items():
        try:
            yield Finding(subject, True, check())
        except PlaylistgenError as error:
            yield Finding(subject, False, str(error))
