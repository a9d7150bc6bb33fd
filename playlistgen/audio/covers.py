"""Finding a song's cover picture."""

import os
from pathlib import Path

import mediafile

LARGEST_PICTURE_BYTES = 32 * 2**20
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


def read_cover(path: Path) -> bytes | None:
    """The embedded front cover, or else the folder's, as an encoded image."""
    try:
        return _embedded(path) or _beside(path)
    except OSError:
        return None
