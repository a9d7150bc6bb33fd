"""The XML libraries of iTunes and Music, which MusicBee and others can write too, and of Rhythmbox."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias
from xml.parsers import expat

from playlistgen.domain import (
    MOST_STARS,
    ForeignLibrary,
    ForeignSong,
    InputError,
    PastUse,
    sane_count,
    sane_time,
    shown_path,
    stars_of,
)

if TYPE_CHECKING:
    from lxml.etree import _Element

Element: TypeAlias = "_Element"

LARGEST_BYTES = 2**30
_LONGEST_PROLOGUE = 2**16


class _RootFoundError(Exception):
    pass


def _prologue(path: Path) -> tuple[str, str]:
    """The name of the root, or nothing if the file is not XML, and the encoding that it declares."""
    encodings = ["utf-8"]

    def refuse(*_: object) -> None:
        raise InputError(f"{shown_path(path)} cannot be imported: it declares XML entities, which no player writes.")

    def found(name: str, _: object) -> None:
        raise _RootFoundError(name)

    parser = expat.ParserCreate()
    parser.XmlDeclHandler = lambda _, encoding, __: encodings.append(encoding or "utf-8")
    parser.EntityDeclHandler = refuse  # they can only be declared before the root
    parser.StartElementHandler = found
    with path.open("rb") as file:
        try:
            parser.Parse(file.read(_LONGEST_PROLOGUE))
        except _RootFoundError as root:
            return str(root), encodings[-1]
        except InputError:
            raise
        except (expat.ExpatError, ValueError, LookupError):
            pass
    return "", ""


def root_element(path: Path) -> str:
    return _prologue(path)[0]


def elements(path: Path, root: str, name: str) -> Iterator[Element]:
    """Those with this name, each as it ends. Clear them to keep the memory small."""
    from lxml import etree  # slow to import

    if (size := path.stat().st_size) > LARGEST_BYTES:
        raise InputError(f"{shown_path(path)} is larger than a library can be ({LARGEST_BYTES // 2**20:,} MB).")
    found_root, encoding = _prologue(path)
    if found_root != root:
        raise InputError(f"{shown_path(path)} is damaged: it does not begin as it should.")
    with path.open("rb") as file:
        file.seek(max(0, size - _LONGEST_PROLOGUE))
        if not re.search(f"</{root}|<{root}[^<>]*/>".encode(), file.read().replace(b"\0", b"")):
            raise InputError(f"{shown_path(path)} is damaged or cut short: it does not end as it should.")
        file.seek(0)
        mended = codecs.EncodedFile(file, "utf-8", encoding, "replace")  # Windows' lxml lets broken bytes through
        # As HTML, because once the XML parser has recovered from a fault it drops every "&amp;".
        events = etree.iterparse(mended, tag=name, html=True, encoding="utf-8", remove_comments=True, remove_pis=True)
        yield from (element for _, element in events)
        if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in events.error_log):
            raise InputError(f"{shown_path(path)} is nested deeper, or holds a longer text, than a library can.")


def number_in(text: str | None) -> float:
    with suppress(ValueError):
        return float(text or 0) if abs(float(text or 0)) < 1e18 else 0.0
    return 0.0


Fields = dict[str | None, Element]

_NOT_MUSIC = ("Has Video", "Movie", "TV Show")
# The whole library, Music, Podcasts and their like, and folders, which repeat the playlists in them.
_NOT_THE_LISTENERS = ("Master", "Distinguished Kind", "Folder")


def _fields(dictionary: Element) -> Fields:
    children = list(dictionary)
    return {key.text: value for key, value in zip(children[::2], children[1::2], strict=False)}


def _text(fields: Fields, name: str) -> str:
    return (fields[name].text or "") if name in fields else ""


def _is_set(fields: Fields, name: str) -> bool:
    return name in fields and fields[name].tag != "false" and fields[name].text != "0"


def _time(fields: Fields, name: str) -> float | None:
    with suppress(ValueError, OverflowError, OSError):
        return sane_time(datetime.fromisoformat(_text(fields, name)).timestamp())
    return None


def _itunes_song(fields: Fields) -> ForeignSong:
    loved = _is_set(fields, "Loved") or _is_set(fields, "Favorited")
    use = PastUse(
        None if _is_set(fields, "Rating Computed") else stars_of(number_in(_text(fields, "Rating")) / 100),
        1 if loved else -_is_set(fields, "Disliked"),
        sane_count(number_in(_text(fields, "Play Count"))),
        sane_count(number_in(_text(fields, "Skip Count"))),
        _time(fields, "Date Added"),
        _time(fields, "Play Date UTC"),
    )
    location, title, artist, album = (_text(fields, name) for name in ("Location", "Name", "Artist", "Album"))
    return ForeignSong(location, title, artist, album, number_in(_text(fields, "Total Time")) / 1000, use)


def read_itunes(path: Path) -> ForeignLibrary:
    songs: dict[str, ForeignSong] = {}
    playlists: list[tuple[str, list[str]]] = []
    items: list[str] = []
    fields: Fields = {}
    # A dictionary ends after those inside it, so a playlist comes after its items, and the whole library last.
    for dictionary in elements(path, "plist", "dict"):
        fields = _fields(dictionary)
        if "Track ID" in fields and len(fields) == 1:
            items.append(_text(fields, "Track ID"))
        elif "Track ID" in fields and not any(_is_set(fields, name) for name in _NOT_MUSIC):
            songs[_text(fields, "Track ID")] = _itunes_song(fields)
        elif "Playlist Items" in fields:
            if not any(_is_set(fields, name) for name in _NOT_THE_LISTENERS):
                playlists.append((_text(fields, "Name"), items))
            items = []
        dictionary.clear()
    if "Tracks" not in fields:
        raise InputError(f"{shown_path(path)} is a property list, but not a library of iTunes or Music.")
    places = {track_id: place for place, track_id in enumerate(songs)}
    listed = [(name, [places[item] for item in own if item in places]) for name, own in playlists]
    identity = _text(fields, "Library Persistent ID")
    return ForeignLibrary("iTunes", identity and f"iTunes {identity}", list(songs.values()), listed)


def _rhythmbox_song(entry: Element) -> ForeignSong:
    fields = {str(child.tag): child.text or "" for child in entry}
    use = PastUse(
        rating=stars_of(number_in(fields.get("rating")) / MOST_STARS),
        plays=sane_count(number_in(fields.get("play-count"))),
        added=sane_time(number_in(fields.get("first-seen"))),
        played=sane_time(number_in(fields.get("last-played"))),
    )
    location, title, artist, album = (fields.get(name, "") for name in ("location", "title", "artist", "album"))
    seconds = number_in(fields.get("duration"))
    return ForeignSong(location, title, artist, album, seconds, use, hidden=fields.get("hidden") == "1")


def read_rhythmbox(path: Path) -> ForeignLibrary:
    songs = []
    for entry in elements(path, "rhythmdb", "entry"):
        if entry.get("type") == "song":
            songs.append(_rhythmbox_song(entry))
        entry.clear()
    places = {song.location: place for place, song in enumerate(songs)}
    playlists = []
    beside = path.with_name("playlists.xml")
    for playlist in elements(beside, "rhythmdb-playlists", "playlist") if beside.is_file() else ():
        if playlist.get("type") == "static":  # the others are the queue, and searches
            locations = [location.text or "" for location in playlist.iter("location")]
            for location in locations:
                if places.setdefault(location, len(songs)) == len(songs):
                    songs.append(ForeignSong(location))
            playlists.append((playlist.get("name", ""), [places[location] for location in locations]))
    return ForeignLibrary("Rhythmbox", "", songs, playlists)
