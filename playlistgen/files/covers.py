"""Finding a song's cover picture."""

import io
import os
from pathlib import Path

import mediafile
from PIL import Image, ImageOps

LARGEST_PICTURE_BYTES = 32 * 2**20
LARGEST_SIDE = 8000
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP")
_NAMES = ("cover", "folder", "front", "album", "albumart")
_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp")


def _embedded(path: Path) -> bytes | None:
    try:
        picture = mediafile.MediaFile(path).art
    except (mediafile.UnreadableFileError, ValueError):
        return None
    return bytes(picture) if picture and len(picture) <= LARGEST_PICTURE_BYTES else None


def _beside(path: Path) -> bytes | None:
    pictures = sorted(name for name in os.listdir(path.parent) if name.lower().endswith(_SUFFIXES))
    pictures = [name for name in pictures if not name.startswith(".")]
    named = [name for wanted in _NAMES for name in pictures if name.lower().startswith(wanted)]
    for name in named or (pictures if len(pictures) == 1 else []):
        picture = path.parent / name
        if picture.is_file() and picture.stat().st_size <= LARGEST_PICTURE_BYTES:
            return picture.read_bytes()
    return None


def _thumbnail(picture: bytes | None, side: int) -> bytes | None:
    # Not Qt: its image reader holds a lock while it waits for the interpreter, which deadlocks with the window.
    try:
        with Image.open(io.BytesIO(picture or b""), formats=_FORMATS) as image:
            if max(image.size) > LARGEST_SIDE:
                return None
            image.draft("RGB", (side, side))
            return ImageOps.fit(image.convert("RGBA"), (side, side)).tobytes()
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None


def read_cover(path: Path, side: int) -> bytes | None:
    """The embedded front cover, or else the folder's, as a square of RGBA pixels."""
    try:
        return _thumbnail(_embedded(path), side) or _thumbnail(_beside(path), side)
    except OSError:
        return None
