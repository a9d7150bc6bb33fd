"""The decoder: a file's sound from any sample on, as stereo floats of shape (frames, 2), without padding."""

import errno
import itertools
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

import av
import numpy as np
import soundfile
import soxr

from playlistgen.audio.container import NOT_MUSIC, open_container
from playlistgen.domain import AudioError, Floats, UnanalysableError, for_reading, long_path

_NO_SOUND = "the file holds no sound"
_NOTHING = np.empty((0, 2), np.float32)
# Lossy decoders need to have seen some sound before their output is right.
_RUN_UP_SECONDS = 0.3
_MP3_DECODER_DELAY = 529
_BLOCK = 16_384  # frames that are converted at once
_MOST_BAD_PACKETS = 2000
_LOUDEST = 8
# iTunes' note of a file's padding: the samples before the music, those after it, and those of the music.
_ITUNES_PADDING = re.compile(r"\s*\w{8} ([0-9A-F]{8}) [0-9A-F]{8} ([0-9A-F]{16})", re.IGNORECASE)


def _stereo(frame: av.AudioFrame | None, mixer: av.AudioResampler) -> Floats:
    parts = [np.asarray(part.to_ndarray(), np.float32) for part in (mixer.resample(frame) if frame else ())]
    samples = np.hstack(parts).reshape(-1, len(mixer.layout.channels)) if parts else _NOTHING
    return samples if samples.shape[1] == 2 else samples.repeat(2, axis=1)


class _FFmpegFile:
    def __init__(self, path: Path, opened: ExitStack, playing: bool) -> None:
        self._path = path
        self._playing = playing
        self._damaged = self._broke_off = False
        self._opened = opened
        self._frames: Iterator[av.AudioFrame]
        self._open()
        first_frames = list(itertools.islice(self._frames, 3))
        if not first_frames:
            is_damaged = self._damaged or not self._stream.sample_rate or (self._container.duration or 0) > av.time_base
            raise AudioError(NOT_MUSIC) if is_damaged else UnanalysableError(_NO_SOUND)
        self._frames = itertools.chain(first_frames, self._frames)
        self.rate: int = first_frames[0].sample_rate
        self._first_time: float = first_frames[0].time or 0.0
        # Not so in a FLAC with variable blocks in the older notation.
        self._times_are_true = all(
            later.time is not None and frame.time is not None and later.time - frame.time < 1
            for frame, later in itertools.pairwise(first_frames)
        )
        self._padding, self._length = self._music_span()
        self.duration = (self._container.duration or 0) / av.time_base

    def _open(self) -> None:
        self._opened.close()
        self._container = self._opened.enter_context(open_container(self._path, self._playing))
        self._stream = self._container.streams.audio[0]
        self._frames = self._decode()
        self._at_start = True

    def _decode(self) -> Iterator[av.AudioFrame]:
        """From here on. A damaged stretch is passed over."""
        bad = 0
        try:
            for packet in self._container.demux(self._stream):
                try:
                    yield from self._stream.decode(packet)
                except av.FFmpegError:
                    bad += 1
                    self._damaged = True
                    if bad > _MOST_BAD_PACKETS:
                        return
        except av.FFmpegError:
            self._broke_off = True

    def _music_span(self) -> tuple[int, int | None]:
        """The padding that FFmpeg leaves before the music, and the music's length if padding is left after it."""
        container = self._container
        stream = self._stream
        codec = stream.codec_context.codec.canonical_name
        noted = _ITUNES_PADDING.match(container.metadata.get("iTunSMPB", ""))
        padding, length = (int(noted[1], 16), int(noted[2], 16)) if noted else (0, 0)
        if codec == "mp3" and length and not stream.start_time:
            return padding + _MP3_DECODER_DELAY, length
        if codec == "aac" and "mp4" in container.format.name and stream.time_base:
            ticks = length or stream.duration
            return 0, round(ticks * stream.time_base * self.rate) if ticks else None
        return 0, None

    def blocks(self, start: int) -> Iterator[Floats]:
        at = self._seek(start + self._padding) - self._padding
        for block in self._converted():
            yield block[max(start - at, 0) : None if self._length is None else max(self._length - at, 0)]
            at += len(block)
        if self._broke_off and not os.path.isfile(long_path(self._path)):
            raise OSError(errno.ENOENT, os.strerror(errno.ENOENT))

    def _seek(self, sample: int) -> int:
        """Returns the sample at which the frames go on, which is no later."""
        seconds = sample / self.rate
        stream = self._stream
        run_up = _RUN_UP_SECONDS
        while self._times_are_true and stream.time_base and run_up < seconds:
            self._at_start = False
            with suppress(av.FFmpegError):
                target = round((self._first_time + seconds - run_up) / stream.time_base)
                self._container.seek(target, stream=stream)
                frames = self._decode()
                next(frames, None)  # the first one's time can be that of a packet which gave no sound
                frame = next(frames, None)
                if frame and frame.time is not None and 0 <= frame.time - self._first_time <= seconds:
                    self._frames = itertools.chain([frame], frames)
                    return round((frame.time - self._first_time) * self.rate)
            run_up *= 4
        if not self._at_start:
            self._open()
        self._at_start = False
        return 0

    def _converted(self) -> Iterator[Floats]:
        """The rate and the channels can change within a file."""
        kinds = itertools.groupby(self._frames, lambda frame: (frame.sample_rate, frame.layout.name, frame.format.name))
        for (_, layout, _), frames in kinds:
            mixer = av.AudioResampler("flt", "mono" if layout in ("mono", "1 channels") else "stereo", self.rate)
            waiting = av.AudioFifo()
            for frame in frames:
                self._refine_length(frame)
                frame.pts = None
                waiting.write(frame)
                if waiting.samples >= _BLOCK:
                    yield _stereo(waiting.read(), mixer)
            yield _stereo(waiting.read(), mixer)

    def _refine_length(self, frame: av.AudioFrame) -> None:
        """An MP4's length is often rounded to a millisecond, while its last frame tells it to the sample."""
        if self._length and frame.pts is not None and frame.time_base:
            end = round((frame.pts + frame.duration) * frame.time_base * self.rate)
            if abs(end - self._length) <= self.rate / 1000 and frame.duration < frame.samples:
                self._length = end


class _Sndfile:
    def __init__(self, path: Path, opened: ExitStack) -> None:
        self._file = opened.enter_context(soundfile.SoundFile(opened.enter_context(path.open("rb"))))
        self.rate = int(self._file.samplerate)
        if not self._file.frames:
            raise UnanalysableError(_NO_SOUND)
        self.duration = float(self._file.frames / self.rate)

    def blocks(self, start: int) -> Iterator[Floats]:
        with suppress(soundfile.SoundFileError):  # a damaged file ends where it stops making sense
            self._file.seek(min(start, self._file.frames))
            while len(block := self._file.read(_BLOCK, "float32", always_2d=True)):
                yield block if block.shape[1] == 2 else block.mean(axis=1, keepdims=True).repeat(2, axis=1)


def _tame(samples: Floats) -> Floats:
    """Files of floats can hold anything."""
    if samples.size and not -_LOUDEST < samples.min() <= samples.max() < _LOUDEST:
        return np.asarray(np.nan_to_num(samples).clip(-_LOUDEST, _LOUDEST))
    return samples


def _resampled(blocks: Iterator[Floats], rate: int, new_rate: int, quality: str) -> Iterator[Floats]:
    resampler = soxr.ResampleStream(rate, new_rate, 2, quality=quality)
    for block in blocks:
        yield resampler.resample_chunk(block)
    yield resampler.resample_chunk(_NOTHING, last=True)


class SampleReader:
    """Raises AudioError for a file that holds no music, and OSError for one that cannot be read.

    Unless it is `playing`, it gives up some exactness for speed.
    """

    def __init__(self, path: Path, playing: bool = True) -> None:
        self.path = path
        self._playing = playing
        self._opened = ExitStack()
        self._file = self._open()
        self.rate = self._file.rate
        self.duration = self._file.duration  # as the file states it, if it does
        self._blocks: Iterator[Floats] = iter(())
        self._left_over = _NOTHING
        self._next: tuple[int, int] | None = None  # the sample and the rate at which reading needs no seek

    def _open(self) -> _FFmpegFile | _Sndfile:
        path = long_path(self.path) if self._playing else for_reading(self.path)
        with path.open("rb") as file:
            if not file.read(1):
                raise AudioError("the file is empty")
        try:
            return _FFmpegFile(self.path, self._opened, self._playing)
        except (av.FFmpegError, AudioError) as refusal:
            # FFmpeg refuses some real Ogg files that libsndfile reads.
            try:
                return _Sndfile(path, self._opened)
            except (soundfile.SoundFileError, AudioError):
                self.close()
                if isinstance(refusal, AudioError):
                    raise refusal from None
                raise AudioError(NOT_MUSIC) from refusal

    def read(self, start: int, count: int, rate: int) -> Floats:
        """Fewer than `count` frames only at the end. `start` counts frames at `rate`."""
        if (start, rate) != self._next:
            self._left_over = _NOTHING
            self._blocks = map(_tame, self._file.blocks(round(start * self.rate / rate)))
            if rate != self.rate:
                self._blocks = _resampled(self._blocks, self.rate, rate, "HQ" if self._playing else "MQ")
        parts = [self._left_over]
        missing = count - len(self._left_over)
        while missing > 0 and (block := next(self._blocks, None)) is not None:
            parts.append(block)
            missing -= len(block)
        samples, self._left_over = np.split(np.concatenate(parts), [count])
        self._next = (start + len(samples), rate)
        return samples

    def close(self) -> None:
        self._opened.close()
