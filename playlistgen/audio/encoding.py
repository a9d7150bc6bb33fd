"""Encoding a stretch of a file, to the sample, so that the tracks of an album still run on."""

from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np

from playlistgen.audio.samples import SampleReader
from playlistgen.domain import AudioError

_BLOCK = 2**17


class Encoder(NamedTuple):
    codec: str
    suffix: str
    options: dict[str, str]


ENCODERS = {
    "mp3": Encoder("libmp3lame", ".mp3", {}),
    "aac": Encoder("aac", ".m4a", {}),
    "opus": Encoder("libopus", ".opus", {"vbr": "constrained"}),  # so that its size can be foreseen
    "flac": Encoder("flac", ".flac", {}),
}


def _rate_for(encoding: str, rate: int) -> int:
    if encoding == "flac":
        return rate
    return 48_000 if encoding == "opus" or rate % 48_000 == 0 else 44_100


def encode(source: Path, start: float, end: float | None, target: Path, encoding: str, bit_rate: int, bits: int) -> int:
    """In stereo. `bits` is for FLAC, and `bit_rate` for the others. Returns the number of samples."""
    encoder = ENCODERS[encoding]
    with closing(SampleReader(source)) as reader, av.open(f"file:{target}", "w") as container:
        rate = _rate_for(encoding, reader.rate)
        stream = container.add_stream(encoder.codec, rate, encoder.options, layout="stereo")
        assert isinstance(stream, av.AudioStream)
        if encoding == "flac":
            stream.format = "s32" if bits > 16 else "s16"
        else:
            stream.bit_rate = bit_rate
        at = first = round(start * rate)
        last = round(end * rate) if end else 2**62
        while len(samples := reader.read(at, min(_BLOCK, last - at), rate)):
            frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples).reshape(1, -1), "flt", "stereo")
            frame.sample_rate, frame.pts = rate, at - first
            container.mux(stream.encode(frame))
            at += len(samples)
        if at == first:
            raise AudioError("the file holds no sound")
        container.mux(stream.encode(None))
    return at - first
