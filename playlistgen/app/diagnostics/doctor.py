"""Checks of everything that playing and analysing depend on."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from playlistgen.app.library.library import Library
from playlistgen.audio.features.model_folder import BUILT_IN_MODEL
from playlistgen.audio.playback.libvlc import libvlc_version
from playlistgen.domain import AudioError, ModelError, PlaylistgenError, StorageError, counted, shown_path
from playlistgen.files.worker_pool import AnalyseJob, Answer, WorkerPool

Checks = dict[str, Callable[[], str]]  # each says what it found, or raises


class UnavailableError(PlaylistgenError):
    """The computer lacks something that the app can do without."""


@dataclass(frozen=True)
class Finding:
    subject: str
    well: bool
    detail: str
    optional: bool = False


def _decoders() -> str:
    from playlistgen.audio.container import describe_decoders

    return describe_decoders()


def _analysed_sample(model_folder: Path | None) -> Answer:
    from playlistgen.audio import generated

    with TemporaryDirectory(prefix="playlistgen-") as folder, closing(WorkerPool(1)) as pool:
        generated.encode(path := Path(folder, "drums.wav"), generated.drums(0))
        answer = pool.submit(AnalyseJob(path, model_folder=model_folder)).result()
    if not answer.vectors:
        raise AudioError(answer.reason)
    return answer


def _analyser() -> str:
    _analysed_sample(None)
    return "a worker analysed a generated file"


def _library(data_folder: Path | None) -> str:
    with Library(data_folder) as library:
        library.verify()
        counts = library.counts()
        states = "".join(f", {count:,} {status}" for status, count in counts.items() if count)
        away = "".join(f"; {shown_path(path)} is empty or not there" for path in library.absent_folders())
        return f"{shown_path(library.data_folder)}: {counted(sum(counts.values()), 'song')}{states}{away}"


def _model(data_folder: Path | None, folder: Path | None) -> str:
    try:
        with Library(data_folder, folder) as library:
            folder = library.model_folder
    except StorageError:  # which the check of the library reports
        folder = folder or BUILT_IN_MODEL
    if problem := _analysed_sample(folder).model_problem:
        raise ModelError(problem)
    return f"MSD_musicnn, in {shown_path(folder)}"


def usual_checks(data_folder: Path | None, model_folder: Path | None = None) -> Checks:
    return {
        "libVLC": libvlc_version,
        "Decoders": _decoders,
        "Analyser": _analyser,
        "Model": lambda: _model(data_folder, model_folder),
        "Library": lambda: _library(data_folder),
    }


def examine(checks: Checks) -> Iterator[Finding]:
    for subject, check in checks.items():
        try:
            yield Finding(subject, True, check())
        except PlaylistgenError as error:
            yield Finding(subject, False, str(error), isinstance(error, UnavailableError))
        except (ImportError, OSError) as error:
            yield Finding(subject, False, f"not installed completely: {error}")
