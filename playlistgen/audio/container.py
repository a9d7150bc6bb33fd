"""Opening a music file with FFmpeg, and what can be told of it without decoding."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av
import soundfile
from av.container import InputContainer

from playlistgen.domain import AudioError, for_reading, long_path

NOT_MUSIC = "not a music file, or damaged beyond decoding"
# Fingerprints are stored, so these cannot change.
_FINGERPRINT_BYTES, _FINGERPRINT_PACKETS, _FINGERPRINT_FRAMES = 512 * 1024, 20_000, 2**19
_DECODERS = ("mp3", "flac", "vorbis", "opus", "aac", "alac", "pcm_s16le", "pcm_s16be", "wmav2", "wavpack", "ape")
# Files of these kinds name other files or addresses, which a playlist disguised as a song must not lead to.
_POINTERS = {"concat", "dash", "hls", "imf", "rtp", "rtsp", "sap", "sdp"}
_LOCAL_ONLY = {"protocol_whitelist": "file", "format_whitelist": ",".join(av.formats_available - _POINTERS)}


@contextmanager
def open_container(path: Path, playing: bool = False) -> Iterator[InputContainer]:
    """Only `playing` fetches a file from the cloud, and seeks exactly in an MP3, which reads every frame before."""
    options = _LOCAL_ONLY | ({} if playing else {"fflags": "+fastseek"})
    path = long_path(path) if playing else for_reading(path)
    with av.open(f"file:{path}", options=options, metadata_errors="surrogateescape") as container:
        if not container.streams.audio:
            raise AudioError("the file holds no audio")
        yield container


def read_metadata(path: Path) -> dict[str, str]:
    """Bytes that are not UTF-8 come as surrogates."""
    try:
        with open_container(path) as container:
            own = {name.lower(): value for name, value in container.streams.audio[0].metadata.items()}
            if "ogg" not in container.format.name and not own.keys() & {"artist", "album"}:
                own.pop("title", None)  # that of the stream, such as "Stereo"
            return own | {name.lower(): value for name, value in container.metadata.items()}
    except av.FFmpegError as refusal:
        raise AudioError(NOT_MUSIC) from refusal


def holds_video(path: Path) -> bool:
    """A cover is a stream of pictures too, but is marked as one."""
    try:
        with av.open(f"file:{for_reading(path)}", options=_LOCAL_ONLY, metadata_errors="ignore") as container:
            return any(not stream.disposition & stream.disposition.attached_pic for stream in container.streams.video)
    except av.FFmpegError:
        return False


def read_duration(path: Path, add_up: bool = False) -> float:
    """In seconds, for a file whose tags cannot be trusted. Without a header, the packets are added up."""
    try:
        with open_container(path) as container:
            stream = container.streams.audio[0]
            if container.duration and not add_up and container.format.name != "aac":  # whose length is a guess
                return container.duration / av.time_base
            return float(sum(packet.duration or 0 for packet in container.demux(stream)) * (stream.time_base or 0))
    except av.FFmpegError as refusal:
        raise AudioError(NOT_MUSIC) from refusal


def fingerprint(path: Path) -> str:
    """A hash of the first encoded audio, which no tag is part of. Empty when there is no audio."""
    audio = bytearray()
    try:
        with open_container(path) as container:
            for count, packet in enumerate(container.demux(container.streams.audio[0])):
                # Leading digital silence is the same in every uncompressed file.
                audio += bytes(packet) if audio else bytes(packet).lstrip(b"\0")
                if len(audio) >= _FINGERPRINT_BYTES or count == _FINGERPRINT_PACKETS:
                    break
    except av.FFmpegError:
        try:
            with for_reading(path).open("rb") as stream:
                samples, _ = soundfile.read(stream, _FINGERPRINT_FRAMES, dtype="int16")
        except soundfile.SoundFileError:
            return ""
        audio = bytearray(samples.tobytes().lstrip(b"\0"))
    return hashlib.blake2b(audio[:_FINGERPRINT_BYTES], digest_size=16).hexdigest() if audio else ""


def describe_decoders() -> str:
    if missing := [name for name in _DECODERS if name not in av.codecs_available]:
        raise AudioError(f"FFmpeg lacks decoders for {', '.join(missing)}")
    return f"PyAV {av.__version__} ({', '.join(_DECODERS)}), libsndfile {soundfile.__libsndfile_version__}"
