"""Reading M3U, PLS, XSPF and Windows Media playlists, and writing M3U8, PLS and XSPF.

Nothing that they name is opened here.
"""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from html.parser import HTMLParser
from itertools import islice
from pathlib import Path, PurePath
from typing import NamedTuple
from urllib.parse import quote, urljoin
from xml.etree import ElementTree
from xml.parsers import expat

from playlistgen.domain import (
    InputError,
    NotFoundError,
    Song,
    long_path,
    one_line,
    real_path,
    replacing,
    shown_path,
)
from playlistgen.files.text import USUAL_ENCODING, read_text
from playlistgen.files.walk import is_music

SUFFIXES = (".m3u", ".m3u8", ".pls", ".xspf", ".wpl", ".zpl", ".asx", ".wax")
LARGEST_BYTES = 64 * 2**20
MOST_ENTRIES = 200_000
DEEPEST_XML = 64

_LINE = re.compile(r"[^\s\ufeff][^\r\n]*")
_EXTINF = re.compile(r"#\s*extinf\s*:\s*(?:(\d{1,9})|-1)[^,]*,?(.*)", re.IGNORECASE)
_START = re.compile(r"(?:#\s*extvlcopt\s*:\s*)?start-time=(\d{1,9}(?:\.\d+)?)", re.IGNORECASE)
_PLS_FIELD = re.compile(r"(file|length|title)\s*(\d{1,9})\s*=(.*)", re.IGNORECASE)
_WINDOWS_MEDIA = re.compile(r"(?i)(<[?!][^<>]*>\s*)*<(?P<root>smil|asx)\b")

# libVLC reads every entry as a URI, in which these have a meaning; a backslash would come back as a separator.
_MISREAD = re.compile(r"[#%?\\]")


class PlaylistEntry(NamedTuple):
    location: str
    seconds: int | None = None
    title: str = ""
    is_uri: bool = False  # so that a percent sign is surely an escape
    start: float | None = None  # for one track of an album in one file


def is_playlist(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def _lines(text: str) -> Iterator[str]:
    return (match[0].strip() for match in _LINE.finditer(text))


def _m3u(text: str) -> Iterator[PlaylistEntry]:
    seconds = start = None
    title = ""
    for line in _lines(text):
        # A comment, unless it is the name of a song such as "#1 Crush.mp3".
        if not line.startswith("#") or (is_music(line) and not re.match(r"(?i)#(\s|#|ext|playlist)", line)):
            yield PlaylistEntry(line, seconds, title, start=start)
            seconds = start = None
            title = ""
        elif option := _START.match(line):
            start = float(option[1])
        elif info := _EXTINF.match(line):
            seconds = int(info[1]) if info[1] else None
            title = info[2].strip()


def _pls_entries(text: str) -> Iterator[PlaylistEntry]:
    files: list[tuple[int, str]] = []
    lengths: dict[int, int] = {}
    titles: dict[int, str] = {}
    for field in filter(None, map(_PLS_FIELD.match, _lines(text))):
        number = int(field[2])
        value = field[3].strip()
        if field[1].lower() == "file" and value:
            files.append((number, value))
        elif field[1].lower() == "title":
            titles[number] = value
        elif re.fullmatch(r"\d{1,9}", value):
            lengths[number] = int(value)
        if max(len(files), len(lengths), len(titles)) > MOST_ENTRIES:
            break
    # A file that is named once stands for all its tracks, whatever its title.
    times = Counter(location for _, location in files)
    return (
        PlaylistEntry(location, lengths.get(number), titles.get(number, "") if times[location] > 1 else "")
        for number, location in sorted(files, key=lambda file: file[0])
    )


class _Xspf:
    def __init__(self, name: str) -> None:
        self._name = name
        self._open: list[tuple[str, str]] = []  # each element, with its xml:base
        self._text: list[str] = []
        self._track: dict[str, str] = {}
        self._entries: list[PlaylistEntry] = []

    def read(self, text: str) -> Iterator[PlaylistEntry]:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text.append
        parser.EntityDeclHandler = lambda *_: self._refuse("it declares XML entities, which playlists do not need")
        try:
            parser.Parse(text, True)
        except InputError:
            raise
        except (expat.ExpatError, ValueError) as error:  # the second from an address that is none
            self._refuse(f"its XML is damaged ({error})")
        return iter(self._entries)

    def _refuse(self, cause: str) -> None:
        raise InputError(f"{self._name} cannot be imported: {cause}.")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2].lower()
        if not self._open and tag != "playlist":
            self._refuse("it is XML, but not an XSPF playlist")
        if len(self._open) >= DEEPEST_XML:
            self._refuse(f"its XML is nested more than {DEEPEST_XML} deep")
        self._open.append((tag, attributes.get("xml:base", self._open[-1][1] if self._open else "")[:4096]))
        self._text.clear()

    def _end(self, _: str) -> None:
        tag, base = self._open.pop()
        if len(self._open) == 3 and self._open[-1][0] == "track" and (text := "".join(self._text).strip()):
            self._track.setdefault(tag, urljoin(base, text) if tag == "location" and base.startswith("file:") else text)
        elif tag == "option" and (option := _START.match("".join(self._text))):
            self._track["start-time"] = option[0]
        elif len(self._open) == 2 and tag == "track":
            track = self._track
            self._track = {}
            seconds = int(track["duration"]) // 1000 if re.fullmatch(r"\d{1,12}", track.get("duration", "")) else None
            start = float(option[1]) if (option := _START.match(track.get("start-time", ""))) else None
            self._entries.append(PlaylistEntry(track.get("location", ""), seconds, track.get("title", ""), True, start))
            if len(self._entries) > MOST_ENTRIES:
                self._refuse(f"it has more than {MOST_ENTRIES:,} entries")


class _WindowsMedia(HTMLParser):
    """WPL, Zune's ZPL, and ASX, which only looks like XML: its letter case is free, and an & is not escaped."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._name = name
        self._entries: list[PlaylistEntry] = []
        self._wants_ref = False
        self._is_search = False

    def read(self, text: str, root: str) -> Iterator[PlaylistEntry]:
        if not re.search(rf"(?i)</{root}\s*>", text):
            raise InputError(f"{self._name} cannot be imported: it is cut short.")
        self.feed(text)
        if self._is_search and not self._entries:
            advice = "Save its songs as a plain playlist in Windows Media Player, and import that"
            raise InputError(f"{self._name} is an auto playlist, which lists no songs. {advice}.")
        return iter(self._entries)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: (value or "").strip() for name, value in attrs}
        self._is_search |= tag == "smartplaylist"
        if tag == "entry":
            self._wants_ref = True
        elif tag == "media" or (tag == "ref" and self._wants_ref):  # further refs are only other places of one song
            self._wants_ref = False
            self._entries.append(PlaylistEntry(values.get("src") or values.get("href", "")))
        if len(self._entries) > MOST_ENTRIES:
            raise InputError(f"{self._name} cannot be imported: it has more than {MOST_ENTRIES:,} entries.")


def read_playlist(path: Path, encoding: str = USUAL_ENCODING) -> list[PlaylistEntry]:
    """The format is told from the contents, since files are often misnamed."""
    name = shown_path(path)
    path = long_path(path)
    if not path.is_file():
        raise NotFoundError(f"There is no playlist file at {name}.")
    if path.stat().st_size > LARGEST_BYTES:
        raise InputError(f"{name} is larger than a playlist can be ({LARGEST_BYTES // 2**20} MB).")
    if is_music(path.name):
        raise InputError(f"{name} is a music file, not a playlist.")
    if path.suffix.lower() == ".cue":
        return [PlaylistEntry(path.name)]
    text = re.sub(r"\r\n?", "\n", read_text(path, encoding))
    if "\0" in text:
        raise InputError(f"{name} is not a text file, so it is not an M3U, PLS, XSPF or WPL playlist.")
    if windows_media := _WINDOWS_MEDIA.match(text):
        entries = _WindowsMedia(name).read(text, windows_media["root"])
    elif text.startswith("<"):
        entries = _Xspf(name).read(text)
    elif re.search(r"(?im)^[ \t]*(\[playlist\]\s*$|file\d+[ \t]*=)", text):
        entries = _pls_entries(text)
    else:
        entries = _m3u(text)
    if len(found := list(islice(entries, MOST_ENTRIES + 1))) > MOST_ENTRIES:
        raise InputError(f"{name} cannot be imported: it has more than {MOST_ENTRIES:,} entries.")
    return found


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
    if not song.is_part_of_a_file:
        return []
    return [f"start-time={song.start:.3f}", *([f"stop-time={song.end:.3f}"] if song.end else [])]


def render_names(songs: Sequence[Song]) -> str:
    """An M3U8 of songs whose paths are relative already, and safe for any player."""
    entries = (f"#EXTINF:{round(song.duration)},{_caption(song)}\n{song.path.as_posix()}\n" for song in songs)
    return f"#EXTM3U\n{''.join(entries)}"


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
