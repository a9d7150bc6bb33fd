"""Opening a music file with FFmpeg, for analysis and playing alike."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from playlistgen.domain import AudioError, Floats

NOT_MUSIC = "not a music file, or damaged beyond decoding"
_MOST_BAD_PACKETS = 2000
_LOUDEST = 8
# Files of these kinds name other files or addresses, which a playlist disguised as a song must not lead to.
_POINTERS = {"concat", "dash", "hls", "imf", "rtp", "rtsp", "sap", "sdp"}
_LOCAL_ONLY = {"protocol_whitelist": "file", "format_whitelist": ",".join(av.formats_available - _POINTERS)}


@contextmanager
def open_container(path: Path, exact_seeks: bool = False) -> Iterator[InputContainer]:
    """For exact seeks in an MP3, FFmpeg reads every frame up to the target."""
    options = _LOCAL_ONLY | ({} if exact_seeks else {"fflags": "+fastseek"})
    with av.open(f"file:{path}", options=options, metadata_errors="surrogateescape") as container:
        if not container.streams.audio:
            raise AudioError("the file holds no audio")
        yield container


def explain(refusal: Exception) -> str:
    return str(refusal) if isinstance(refusal, AudioError) else NOT_MUSIC


def tame(samples: Floats) -> Floats:
    """Files of floats can hold anything."""
    if samples.size and not -_LOUDEST < samples.min() <= samples.max() < _LOUDEST:
        return np.asarray(np.nan_to_num(samples).clip(-_LOUDEST, _LOUDEST))
    return samples


class FrameReader:
    """The first audio stream. A damaged stretch is passed over."""

    def __init__(self, container: InputContainer) -> None:
        self.container = container
        self.stream = container.streams.audio[0]
        self.damaged = not self.stream.sample_rate
        self.broke_off = False  # the file could not be read to its end

    def frames(self) -> Generator[av.AudioFrame, None, None]:
        """Whatever decodes from here on."""
        bad = 0
        try:
            for packet in self.container.demux(self.stream):
                try:
                    yield from self.stream.decode(packet)
                except av.FFmpegError:
                    bad += 1
                    self.damaged = True
                    if bad > _MOST_BAD_PACKETS:
                        return
        except av.FFmpegError:
            self.broke_off = True


def read_metadata(path: Path) -> dict[str, str]:
    """Bytes that are not UTF-8 come as surrogates."""
    try:
        with open_container(path) as container:
            own = {name.lower(): value for name, value in container.streams.audio[0].metadata.items()}
            if "ogg" not in container.format.name and not own.keys() & {"artist", "album"}:
                own.pop("title", None)  # that of the stream, such as "Stereo"
            return own | {name.lower(): value for name, value in container.metadata.items()}
    except av.FFmpegError as refusal:
        raise AudioError(explain(refusal)) from refusal


def holds_video(path: Path) -> bool:
    """A cover is a stream of pictures too, but is marked as one."""
    try:
        with av.open(f"file:{path}", options=_LOCAL_ONLY, metadata_errors="ignore") as container:
            return any(not stream.disposition & stream.disposition.attached_pic for stream in container.streams.video)
    except av.FFmpegError:
        return False
