"""The XML that iTunes and Music export, and that MusicBee and others can write in their place."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

from playlistgen.domain import (
    ForeignLibrary,
    ForeignSong,
    InputError,
    PastUse,
    sane_count,
    sane_time,
    shown_path,
    stars_of,
)
from playlistgen.files.players.xml_files import Element, elements, number_in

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


def _song(fields: Fields) -> ForeignSong:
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
            songs[_text(fields, "Track ID")] = _song(fields)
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
