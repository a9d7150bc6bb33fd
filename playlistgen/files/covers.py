"""Finding a song's cover picture."""

import io
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

import mediafile
from PIL import Image, ImageOps

from playlistgen.domain import for_reading, is_here, long_path, search_key, usual_path
from playlistgen.files.discs import disc_in_name

LARGEST_PICTURE_BYTES = 32 * 2**20
LARGEST_SIDE = 8000
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP")
_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".gif", ".bmp")
_FRONT_WORDS = ("front", "cover", "folder", "album", "albumart", "frontcover", "art", "artwork")
_OTHER_SIDES = re.compile(
    r"(cover|cd)?(back|rear|inlay|inside|inner|tray|booklet|spine|obi|matrix)(cover|side)?|cd|dis[ck]|artist|media"
)
_PICTURE_FOLDERS = ("cover", "covers", "art", "artwork", "scans", "images")
_FRONT, _UNSTATED = mediafile.ImageType.front, (None, mediafile.ImageType.other)


def _embedded(path: Path) -> tuple[list[bytes], list[bytes]]:
    """Those that may be the front, the surest first, and the others."""
    try:
        images = mediafile.MediaFile(for_reading(path)).images or ()
    except Exception:  # its parsers raise anything for a picture that they do not know
        return [], []
    pictures = [each for each in images if len(each.data) <= LARGEST_PICTURE_BYTES]
    fronts = [each for each in pictures if each.type is _FRONT] + [each for each in pictures if each.type in _UNSTATED]
    return [bytes(each.data) for each in fronts], [bytes(each.data) for each in pictures if each not in fronts]


def _rank(name: str, album: str) -> tuple[int, int] | None:
    """Lower is likelier to be the front. None for a picture of something else."""
    stem = search_key(os.path.splitext(name)[0])
    words = re.findall(r"[a-z]+", stem.replace(album, " album ", 1) if len(album) > 3 else stem)
    words[1:] = [{"f": "front", "b": "back"}.get(word, word) for word in words[1:]]
    if "front" not in words and any(map(_OTHER_SIDES.fullmatch, words)):
        return None
    known = [place for place, word in enumerate(_FRONT_WORDS) if any(each.startswith(word) for each in words)]
    return min(known, default=len(_FRONT_WORDS)), len(stem) + 20 * ("small" in stem)


def _pictures_in(folder: Path, album: str) -> list[Path]:
    """Those that are named as a front, or else the only one."""
    names = [name for name in sorted(os.listdir(folder)) if name.lower().endswith(_SUFFIXES)]
    ranks = {name: rank for name in names if not name.startswith("._") and (rank := _rank(name, album))}
    named = [
        name for name in sorted(ranks, key=ranks.__getitem__) if ranks[name][0] < len(_FRONT_WORDS) or len(ranks) == 1
    ]
    return [path for name in named if is_here(path := folder / name) and path.stat().st_size <= LARGEST_PICTURE_BYTES]


def cover_files(path: Path, album: str = "") -> Iterator[Path]:
    """The likeliest first: beside the song, in a folder of scans, and above the folder of one disc."""
    path = long_path(path)
    album = search_key(album)
    own, above = (search_key(folder.name) for folder in (path.parent, path.parent.parent))
    is_a_disc = disc_in_name(own) or re.search(r"\(\d\)$", own) or (album and album in above and album not in own)
    for folder in (path.parent, path.parent.parent)[: 2 if is_a_disc else 1]:
        with suppress(OSError):
            yield from _pictures_in(folder, album)
            for name in sorted(os.listdir(folder)):
                if name.lower() in _PICTURE_FOLDERS:
                    yield from _pictures_in(folder / name, album)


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


def best_cover_file(path: Path, album: str) -> Path | None:
    """The likeliest that can be read."""
    with suppress(OSError):
        return next((usual_path(file) for file in cover_files(path, album) if _thumbnail(file.read_bytes(), 1)), None)
    return None


def read_cover(path: Path, side: int, album: str = "") -> bytes | None:
    """The embedded front cover, or else the folder's, or else any embedded picture, as a square of RGBA pixels."""
    fronts, others = _embedded(path) if is_here(path) else ([], [])
    pictures = chain(fronts, (file.read_bytes() for file in cover_files(path, album)), others)
    try:
        return next(filter(None, (_thumbnail(picture, side) for picture in pictures)), None)
    except OSError:
        return None
