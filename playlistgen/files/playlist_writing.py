"""Writing playlist files: M3U8, PLS and XSPF."""

import os
import re
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import BinaryIO
from urllib.parse import quote
from xml.etree import ElementTree

from playlistgen.domain import InputError, NotFoundError, Song, long_path, one_line, put_in_place, real_path, shown_path

# libVLC reads every entry as a URI, in which these have a meaning; a backslash would come back as a separator.
_MISREAD = re.compile(r"[#%?\\]")


def _relative(path: Path, base: Path | None) -> str | None:
    if base is None or path.anchor != base.anchor:  # nothing leads from one drive to another
        return None
    return PurePath(os.path.relpath(path, base)).as_posix()


def _uri(path: Path, base: Path | None) -> str:
    relative = _relative(path, base)
    return path.as_uri() if relative is None else f"./{quote(os.fsencode(relative))}"


def _line(path: Path, base: Path | None) -> str:
    """A plain path, which every player reads, unless that would name another file."""
    relative = _relative(path, base)
    plain = relative or path.as_posix()
    if _MISREAD.search(plain) or shown_path(plain) != plain:
        return _uri(path, base)
    # Otherwise "Live: 1999.flac" has a scheme, and "[1].flac" starts a section.
    return f"./{relative}" if relative and re.match(r"[^/]*:|[^\w.]", relative) else relative or str(path)


def _caption(song: Song) -> str:
    return one_line(f"{song.artist} - {song.title}" if song.artist else song.title)


def _stretch(song: Song) -> list[str]:
    """VLC's options for one track of an album in one file. Other players play the whole file."""
    if not song.start and song.end is None:
        return []
    return [f"start-time={song.start:.3f}", *([f"stop-time={song.end:.3f}"] if song.end else [])]


def _m3u8(songs: Sequence[Song], base: Path | None) -> str:
    lines = ["#EXTM3U"]
    for song in songs:
        lines.append(f"#EXTINF:{round(song.duration)},{_caption(song)}")
        lines += [*(f"#EXTVLCOPT:{option}" for option in _stretch(song)), _line(song.path, base)]
    return "\n".join(lines) + "\n"


def _pls(songs: Sequence[Song], base: Path | None) -> str:
    # PLS cannot name a part of a file, so a run of one file's tracks becomes that file, once.
    songs = [song for n, song in enumerate(songs) if not (n and song.path == songs[n - 1].path and _stretch(song))]
    entries = (
        f"File{n}={_line(song.path, base)}\nTitle{n}={_caption(song)}\nLength{n}={round(song.duration)}\n"
        for n, song in enumerate(songs, 1)
    )
    return f"[playlist]\n{''.join(entries)}NumberOfEntries={len(songs)}\nVersion=2\n"


def _xspf(songs: Sequence[Song], base: Path | None) -> str:
    root = ElementTree.Element("playlist", version="1", xmlns="http://xspf.org/ns/0/")
    tracks = ElementTree.SubElement(root, "trackList")
    for song in songs:
        track = ElementTree.SubElement(tracks, "track")
        facts = {"location": _uri(song.path, base), "title": song.title, "creator": song.artist, "album": song.album}
        for name, text in (facts | {"duration": str(round(song.duration * 1000))}).items():
            if text:  # XML has no way to write the two non-characters
                ElementTree.SubElement(track, name).text = re.sub("[\ufffe\uffff]", "", one_line(text))
        if options := _stretch(song):
            root.set("xmlns:vlc", "http://www.videolan.org/vlc/playlist/ns/0/")
            extension = ElementTree.SubElement(track, "extension", application="http://www.videolan.org/vlc/playlist/0")
            for option in options:
                ElementTree.SubElement(extension, "vlc:option").text = option
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


FORMATS: dict[str, Callable[[Sequence[Song], Path | None], str]] = {"m3u8": _m3u8, "pls": _pls, "xspf": _xspf}


def render(songs: Sequence[Song], kind: str = "m3u8", base: Path | None = None) -> str:
    """Paths are relative to the folder `base`, or absolute without one."""
    return FORMATS[kind](songs, base and real_path(base))


def write_playlist(path: Path, songs: Sequence[Song], relative: bool = False, kind: str | None = None) -> None:
    """The name's ending gives the format. Other endings are refused, so that a slip never overwrites a song."""
    suffix = path.suffix.lower().removeprefix(".")
    named = {"m3u": "m3u8", "": kind or "m3u8"}.get(suffix, suffix)
    if named not in FORMATS or kind not in (None, named):
        endings = f".{kind}" if kind else ".m3u8, .pls or .xspf"
        raise InputError(f"The name of the playlist must end in {endings}, and {shown_path(path.name)} does not.")
    target = long_path(path)
    if not target.parent.is_dir():
        raise NotFoundError(f"There is no folder at {shown_path(path.parent)}.")
    if target.exists() and not target.is_file():
        raise InputError(f"{shown_path(path)} is not a file.")
    with replacing(long_path(real_path(path))) as file:
        file.write(render(songs, named, path.parent if relative else None).encode())


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A reader sees the old file or the new one, never a part."""
    partial = path.with_name(f".playlistgen-{uuid.uuid4().hex}.part")
    try:
        with partial.open("xb") as file:
            yield file
        put_in_place(partial, path)
    except OSError as error:
        if error.filename in (None, str(partial)):
            error.filename = str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)
