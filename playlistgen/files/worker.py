"""The worker process. The analysis is imported late: SciPy is slow to load, and listing must not wait for it."""

from contextlib import closing
from functools import cache
from itertools import islice, tee
from pathlib import Path
from typing import TYPE_CHECKING

from playlistgen.audio.container import fingerprint, holds_video
from playlistgen.audio.excerpts import EXCERPTS, MOST_EXCERPTS, SOUND_EXCERPTS, excerpts_of, read_excerpts
from playlistgen.audio.features.facets import SOUND, STYLE
from playlistgen.audio.processes import answer_requests, lower_priority
from playlistgen.domain import AudioError, ModelError, UnanalysableError, for_reading, one_line
from playlistgen.files.carrying.converting import convert
from playlistgen.files.cue import songs_in
from playlistgen.files.walk import MAYBE_VIDEO
from playlistgen.files.worker_pool import AnalyseJob, Answer, CompareJob, ConvertJob, ListJob, SketchJob

if TYPE_CHECKING:
    from playlistgen.audio.features.tagger import Tagger

AnyJob = ListJob | AnalyseJob | SketchJob | CompareJob | ConvertJob


def _list(job: ListJob) -> Answer:
    if job.path.suffix.lower() in MAYBE_VIDEO and holds_video(job.path):
        return Answer(is_video=True)
    songs, refusals = songs_in(job.path, [sheet.as_posix() for sheet in job.sheets], job.encoding)
    return Answer(
        tags=songs,
        refusals={Path(name): one_line(reason) for name, reason in refusals.items()},
        fingerprint=fingerprint(job.path) if job.identify else "",
    )


@cache
def _tagger(model_folder: Path) -> "Tagger":
    from playlistgen.audio.features.tagger import load_tagger

    return load_tagger(model_folder)


def _analyse(job: AnalyseJob) -> Answer:
    from playlistgen.audio.features.descriptor import describe
    from playlistgen.audio.features.style import hear_style
    from playlistgen.audio.waveform_match import sketch_of

    answer = Answer(fingerprint=fingerprint(job.path))
    with closing(excerpts_of(job.path, job.start, job.end)) as excerpts:
        try:
            first = list(islice(excerpts, EXCERPTS))
        except UnanalysableError as error:
            return Answer("unanalysable", str(error), answer.fingerprint)
        sounds = [excerpt.sound for excerpt in first]
        for_sound, for_voice = tee(excerpt.sound for excerpt in islice(excerpts, MOST_EXCERPTS - EXCERPTS))
        description = describe([*sounds, *islice(for_sound, SOUND_EXCERPTS - EXCERPTS)], for_sound)
        answer.sketch = sketch_of(first)
        answer.vectors[SOUND.name] = description.vector.tolist()
        answer.tempo = description.tempo
        answer.loudness = description.loudness
        if job.model_folder:
            try:
                style = hear_style(_tagger(job.model_folder), sounds, for_voice)
            except ModelError as error:  # which is no fault of the song
                answer.model_problem = str(error)
            else:
                answer.vectors[STYLE.name] = style.vector.tolist()
                answer.heard = style.words
                answer.energy = style.energy
    return answer


def _listen_again(job: SketchJob | CompareJob) -> Answer:
    from playlistgen.audio.waveform_match import likeness, sketch_of

    if job.fingerprint and fingerprint(job.path) != job.fingerprint:
        return Answer("unreachable", "it has changed since it was listed")
    if isinstance(job, SketchJob):
        return Answer(sketch=sketch_of(read_excerpts(job.path, job.start, job.end)))
    return Answer(likeness=likeness(job.sketch, job.path, job.start, job.duration))


def answer(job: AnyJob) -> Answer:
    try:
        with for_reading(job.path).open("rb") as file:
            if not file.read(1):
                raise AudioError("the file is empty")
        if isinstance(job, ListJob):
            return _list(job)
        if isinstance(job, ConvertJob):
            return Answer(copy=convert(job))
        return _analyse(job) if isinstance(job, AnalyseJob) else _listen_again(job)
    except AudioError as error:
        return Answer("failed", str(error))
    except OSError as error:
        return Answer("unreachable", one_line(error.strerror or str(error)).lower())
    except ImportError as error:
        return Answer("not installed", one_line(str(error)))
    except Exception as error:  # parsers of untrusted files raise anything, and it must cost one file only
        return Answer("failed", one_line(f"the file could not be read ({type(error).__name__}: {error})"))


def serve() -> None:
    lower_priority()
    answer_requests(AnyJob, answer)


if __name__ == "__main__":
    serve()
