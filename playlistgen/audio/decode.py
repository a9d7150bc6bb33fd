"""Excerpts of a song as float32, at a cost that does not grow with the song's length.

Sound is (2, samples) at RATE: the middle, which is the mean of the channels, and the side, half of left less right.
"""

from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

import av
import numpy as np
import soundfile
import soxr
from av.container import InputContainer

from playlistgen.audio.container import NOT_MUSIC, FrameReader, explain, open_container, tame
from playlistgen.domain import AudioError, Floats, UnanalysableError

RATE = 22_050
EXCERPTS = 8
EXCERPT_SECONDS = 6.0
SHORTEST_SECONDS = 2.0
SILENCE = 10 ** (-70 / 20)
# Tried in turn when excerpts fall into silence, such as the gap before a hidden track.
_SEARCH_OFFSETS = (0.5, 0.0, 0.25, 0.75)


Result = TypeVar("Result")


class Excerpt(NamedTuple):
    at: float  # seconds into the song, as well as seeking can tell
    sound: Floats


class _Reader(Protocol):
    duration: float
    damaged: bool

    def read(self, start: float, seconds: float) -> Floats: ...


def _middle_and_side(channels: Floats, rate: int) -> Floats:
    """From (channels, samples) at any rate."""
    mixing = np.zeros((2, len(channels)), np.float32)
    mixing[0] = 1 / len(channels)
    mixing[1, :2] = (0.5, -0.5) if len(channels) > 1 else 0
    sound = tame(mixing @ channels)
    return sound if rate == RATE else np.asarray(soxr.resample(sound.T, rate, RATE, "MQ").T, np.float32)


class _FFmpegReader(FrameReader):
    def __init__(self, container: InputContainer) -> None:
        super().__init__(container)
        self._unread = True
        self.duration = (container.duration or 0) / av.time_base

    def read(self, start: float, seconds: float) -> Floats:
        if start > 0 or not self._unread:
            try:
                self.container.seek(round(start * av.time_base) + (self.container.start_time or 0))
            except av.FFmpegError:
                if self._unread and start < self.duration:
                    start = 0.0  # not seekable: take what comes, in order
        self._unread = False
        runs: list[av.AudioFifo] = []
        kind, wanted = None, seconds
        with closing(self.frames()) as frames:
            for frame in frames:
                length = frame.samples / frame.sample_rate
                if not runs and frame.time is not None and start - 60 < frame.time + length < start:
                    continue  # the seek landed early
                if (frame_kind := (frame.sample_rate, frame.layout.nb_channels, frame.format.name)) != kind:
                    kind = frame_kind
                    runs.append(av.AudioFifo())
                frame.pts = None
                runs[-1].write(frame)
                wanted -= length
                if wanted <= 0:
                    break
        parts = [self._samples(joined) for run in runs if (joined := run.read())]
        return np.hstack(parts)[:, : round(seconds * RATE)] if parts else np.empty((2, 0), np.float32)

    @staticmethod
    def _samples(frame: av.AudioFrame) -> Floats:
        # Planar frames of more than seven channels are unsafe in PyAV, so those come packed.
        planar = frame.layout.nb_channels <= 2
        (floats,) = av.AudioResampler(format="fltp" if planar else "flt").resample(frame)
        values = np.asarray(floats.to_ndarray(), np.float32)
        return _middle_and_side(values if planar else values.reshape(-1, frame.layout.nb_channels).T, frame.sample_rate)


class _SndfileReader:
    def __init__(self, file: soundfile.SoundFile) -> None:
        self._file = file
        self.damaged = False
        self.duration = float(file.frames / file.samplerate)

    def read(self, start: float, seconds: float) -> Floats:
        rate = self._file.samplerate
        self._file.seek(min(round(start * rate), self._file.frames))
        return _middle_and_side(self._file.read(round(seconds * rate), "float32", always_2d=True).T, rate)


def _audible_part(at: float, samples: Floats) -> Excerpt:
    """Without leading and trailing silence."""
    loud = np.abs(samples).max(axis=0) > SILENCE
    first, last = (int(loud.argmax()), len(loud) - int(loud[::-1].argmax())) if loud.any() else (0, 0)
    return Excerpt(at + first / RATE, samples[:, first:last])


def _collect(reader: _Reader, start: float, end: float | None) -> list[Excerpt]:
    length = (end or reader.duration) - start
    budget = EXCERPTS * EXCERPT_SECONDS
    shortest = SHORTEST_SECONDS * RATE
    found: list[Excerpt] = []
    decoded = 0
    if length > budget:
        for offset in _SEARCH_OFFSETS:
            for index in range(EXCERPTS):
                at = start + (length - EXCERPT_SECONDS) * (index + offset) / EXCERPTS
                samples = reader.read(at, EXCERPT_SECONDS)
                decoded += samples.shape[1]
                if (audible := _audible_part(at - start, samples)).sound.shape[1] >= shortest:
                    found.append(audible)
                if len(found) == EXCERPTS:
                    return found
            if len(found) > EXCERPTS // 2:
                return found
    if not found:  # a short song, or a header that misstates the length
        samples = reader.read(start, min(budget, length) if end else budget)
        decoded += samples.shape[1]
        at, sound = _audible_part(0.0, samples)
        if sound.shape[1] >= shortest:
            parts = np.array_split(sound, max(1, round(sound.shape[1] / RATE / EXCERPT_SECONDS)), axis=1)
            return [Excerpt(at + number * parts[0].shape[1] / RATE, part) for number, part in enumerate(parts)]
        if decoded == 0 and (reader.damaged or reader.duration > SHORTEST_SECONDS):
            raise AudioError(NOT_MUSIC)
        raise UnanalysableError("too short to analyse" if decoded < shortest or sound.shape[1] else "silent")
    return found


def _with_reader(path: Path, use: Callable[[_Reader], Result]) -> Result:
    try:
        with open_container(path) as container:
            return use(_FFmpegReader(container))
    except UnanalysableError:
        raise
    except (av.FFmpegError, AudioError) as refusal:
        # FFmpeg refuses some real Ogg files that libsndfile reads.
        try:
            with path.open("rb") as stream, soundfile.SoundFile(stream) as file:
                return use(_SndfileReader(file))
        except soundfile.SoundFileError:
            raise AudioError(explain(refusal)) from refusal


def read_timed_excerpts(path: Path, start: float = 0.0, end: float | None = None) -> list[Excerpt]:
    """Up to EXCERPTS audible stretches spread over the song."""
    return _with_reader(path, lambda reader: _collect(reader, start, end))


def read_excerpts(path: Path, start: float = 0.0, end: float | None = None) -> list[Floats]:
    return [excerpt.sound for excerpt in read_timed_excerpts(path, start, end)]


def read_stretches(path: Path, starts: Sequence[float], seconds: float) -> list[Floats]:
    """Of the middle alone."""
    return _with_reader(path, lambda reader: [reader.read(start, seconds)[0] for start in starts])


def read_duration(path: Path) -> float:
    """In seconds, for a file whose header cannot be trusted. Where there is none, the packets are added up."""
    try:
        with open_container(path) as container:
            stream = container.streams.audio[0]
            if container.duration and container.format.name != "aac":  # that one's is a guess from the bit rate
                return container.duration / av.time_base
            return float(sum(packet.duration or 0 for packet in container.demux(stream)) * (stream.time_base or 0))
    except av.FFmpegError as refusal:
        raise AudioError(explain(refusal)) from refusal


def describe_decoders() -> str:
    wanted = (
        "mp3",
        "flac",
        "vorbis",
        "opus",
        "aac",
        "alac",
        "pcm_s16le",
        "pcm_s16be",
        "wmav2",
        "wavpack",
        "ape",
    )
    if missing := [name for name in wanted if name not in av.codecs_available]:
        raise AudioError(f"FFmpeg lacks decoders for {', '.join(missing)}")
    return f"PyAV {av.__version__} ({', '.join(wanted)}), libsndfile {soundfile.__libsndfile_version__}"
