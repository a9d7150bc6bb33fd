"""Making one song's copy, in a worker process. The source is only read."""

import io
import shutil
from pathlib import Path

import mediafile
from mutagen.mp4 import MP4
from PIL import Image

from playlistgen.audio.encoding import ENCODERS, encode
from playlistgen.domain import for_reading
from playlistgen.files.covers import read_cover
from playlistgen.files.device_formats import TARGETS, is_small
from playlistgen.files.worker_pool import ConvertJob

_COVER_SIDE = 300
_AAC_FRAME = 1024  # which is also the encoder's delay
_R128_BELOW_REPLAYGAIN = 5  # dB


def _opened(path: Path) -> mediafile.MediaFile | None:
    try:
        return mediafile.MediaFile(for_reading(path))
    except mediafile.UnreadableFileError:
        return None


def _plays_as_it_is(job: ConvertJob, source: mediafile.MediaFile | None) -> bool:
    if job.start or job.end:
        return False
    if job.format == "keep":
        return True
    suffix = job.path.suffix.lower()
    if not source or not is_small(job.format, suffix, source.bitrate):
        return False
    return source.type in TARGETS[job.format].plays[suffix] and source.channels <= 2 and source.samplerate <= 48_000


def _small_cover(job: ConvertJob) -> list[mediafile.Image]:
    """As a baseline JPEG, the one kind that every player shows."""
    if not (pixels := read_cover(job.path, _COVER_SIDE, str(job.tags.get("album") or ""))):
        return []
    Image.frombytes("RGBA", (_COVER_SIDE, _COVER_SIDE), pixels).convert("RGB").save(
        jpeg := io.BytesIO(), "JPEG", quality=82
    )
    return [mediafile.Image(jpeg.getvalue(), "", mediafile.ImageType.front)]


def _note_padding(path: Path, samples: int) -> None:
    """Apple's players and Rockbox go by this note, and others by the file's edit list."""
    file = MP4(path)
    note = f" 00000000 {_AAC_FRAME:08X} {-samples % _AAC_FRAME:08X} {samples:016X}"
    file["----:com.apple.iTunes:iTunSMPB"] = [note.encode()]
    file.save()


def convert(job: ConvertJob) -> Path:
    """Returns the file that is to go on the device, which may be the source itself."""
    source = _opened(job.path)
    tags: dict[str, object] = dict(job.tags)
    if _plays_as_it_is(job, source):
        if not job.is_corrected or not source:
            return job.path
        target = Path(shutil.copyfile(for_reading(job.path), job.target.with_suffix(job.path.suffix.lower())))
    else:
        encoding = "flac" if job.format == "keep" else job.format
        target = job.target.with_suffix(ENCODERS[encoding].suffix)
        bit_rate = TARGETS[encoding].bit_rate if encoding in TARGETS else 0
        samples = encode(job.path, job.start, job.end, target, encoding, bit_rate, source.bitdepth if source else 16)
        if encoding == "aac":
            _note_padding(target, samples)
        tags |= job.gains | {"images": _small_cover(job), "comp": bool(source and source.comp) or None}
        for kind in ("track", "album") if encoding == "opus" else ():
            if (gain := job.gains.get(f"rg_{kind}_gain")) is not None:
                tags[f"r128_{kind}_gain"] = gain - _R128_BELOW_REPLAYGAIN
    copy = mediafile.MediaFile(target, id3v23=True)  # many car stereos read no later version
    copy.update(tags)
    copy.save()
    return target
