"""Generated songs of two unmistakable kinds, in every format."""

import struct

import mediafile
import numpy as np

from playlistgen.audio.generated import ENCODERS, RATE, calm, drums, encode, tone
from playlistgen.files.tags.raw import read_raw_tags
from playlistgen.files.tags.reading import tags_from

__all__ = ["ENCODERS", "RATE", "calm", "drums", "read_tags", "retag", "tone", "write", "write_ape"]


def write(path, samples, rate=RATE, layout="mono", codec=None, bit_rate=128_000, **tags):
    encode(path, samples, rate, layout, codec, bit_rate)
    if tags:
        retag(path, **tags)
    return path


def retag(path, **tags):
    file = mediafile.MediaFile(path)
    file.update(tags)
    file.save()


def read_tags(path):
    return tags_from(path, read_raw_tags(path))


def write_ape(path, seconds=3, rate=8000):
    """Monkey's Audio 3.99 has no free encoder, so this range-codes random residuals, which decode to noise."""
    low, span, shifts, recent = 0, 1 << 31, 0, 16 << 10

    def put(value, total):
        nonlocal low, span, shifts
        while span <= 1 << 23:
            low, span, shifts = low << 8, span << 8, shifts + 1
        span //= total
        low += span * value

    for residual in np.random.default_rng(0).integers(0, 2000, seconds * rate).tolist():
        pivot = max(recent >> 5, 1)
        for word in (0xFFFF, 0, residual // pivot):  # the escape code, then the quotient in 32 bits
            put(word, 1 << 16)
        put(residual % pivot, pivot)
        recent += (residual + 1) // 2 - ((recent + 16) >> 5)
    frame = bytes(5) + (low << 1).to_bytes(4 + shifts) + bytes(8)
    frame = np.frombuffer(frame + bytes(-len(frame) % 4), ">u4").astype("<u4").tobytes()
    descriptor = b"MAC " + struct.pack("<HH7I16x", 3990, 0, 52, 24, 4, 0, len(frame), 0, 0)
    header = struct.pack("<HH3IHHI", 1000, 0, 73_728, seconds * rate, 1, 16, 1, rate)
    path.write_bytes(descriptor + header + struct.pack("<I", 80) + frame)
    return path
