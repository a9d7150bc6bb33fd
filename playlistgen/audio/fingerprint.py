"""Knowing a file again after it was moved or retagged."""

import hashlib
from pathlib import Path

import av
import soundfile

from playlistgen.audio.container import open_container

_BYTES = 512 * 1024
_MOST_PACKETS = 20_000
_FRAMES = 2**19


def fingerprint(path: Path) -> str:
    """A hash of the first encoded audio, which no tag is part of. Empty when there is no audio."""
    audio = bytearray()
    try:
        with open_container(path) as container:
            for count, packet in enumerate(container.demux(container.streams.audio[0])):
                # Leading digital silence is the same in every uncompressed file.
                audio += bytes(packet) if audio else bytes(packet).lstrip(b"\0")
                if len(audio) >= _BYTES or count == _MOST_PACKETS:
                    break
    except av.FFmpegError:
        try:
            with path.open("rb") as stream:
                audio = bytearray(soundfile.read(stream, _FRAMES, dtype="int16")[0].tobytes().lstrip(b"\0"))
        except soundfile.SoundFileError:
            return ""
    return hashlib.blake2b(audio[:_BYTES], digest_size=16).hexdigest() if audio else ""
