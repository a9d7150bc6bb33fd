"""Reading the database of Strawberry, or of Clementine, from which it descends. Nothing is written to it."""

import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from playlistgen.domain import (
    MOST_FOREIGN_SONGS,
    ForeignLibrary,
    ForeignSong,
    InputError,
    PastUse,
    sane_count,
    sane_time,
    shown_path,
    stars_of,
)
from playlistgen.store.copies import read_only

_NANOSECONDS = 1e9
_NUMBERS = ("length", "rating", "playcount", "skipcount", "ctime", "lastplayed", "beginning", "unavailable")


def _columns(connection: sqlite3.Connection, table: str) -> set[str]:
    sql = """SELECT info.name FROM sqlite_master AS own, pragma_table_info(own.name) AS info
        WHERE own.type = 'table' AND own.name = ?"""
    return {name for (name,) in connection.execute(sql, [table])}


def _text(column: str) -> str:
    """Clementine keeps addresses as blobs."""
    return f"CAST(coalesce({column}, '') AS TEXT)"


def _song_columns(columns: set[str], address: str) -> str:
    """Both `songs` and `playlist_items` have them, as far as the player's version does."""
    texts = [_text(name) if name in columns else "''" for name in (address, "title", "artist", "album", "cue_path")]
    numbers = [f"CAST(coalesce({name}, 0) AS REAL)" if name in columns else "0" for name in _NUMBERS]
    return ", ".join(texts + numbers)


def _song(row: Sequence[Any]) -> ForeignSong:
    location, title, artist, album, sheet, length, rating, plays, skips, added, played, start, unavailable = row
    use = PastUse(stars_of(rating), 0, sane_count(plays), sane_count(skips), sane_time(added), sane_time(played))
    start = start / _NANOSECONDS if sheet or start > 0 else None
    return ForeignSong(location, title, artist, album, max(length, 0) / _NANOSECONDS, use, start, bool(unavailable))


def _playlist_items(connection: sqlite3.Connection, address: str) -> Iterator[tuple[int, str, int | None, ForeignSong]]:
    """Each with its playlist's number and name, and its row in `songs` if it is one of the collection."""
    columns = _columns(connection, "playlist_items")
    link = "collection_id" if "collection_id" in columns else "library_id"
    if columns >= {link, address, "playlist"} and "name" in _columns(connection, "playlists"):
        # Items from a shop or a streaming service keep a row number of that service's table in the same column.
        row = f"iif(coalesce(type, 2) IN ('Library', 2), {link}, NULL)" if "type" in columns else link
        names = dict(connection.execute(f"SELECT ROWID, {_text('name')} FROM playlists"))
        sql = f"SELECT playlist, {row}, {_song_columns(columns, address)} FROM playlist_items ORDER BY playlist, ROWID"
        items = connection.execute(sql)
        yield from ((number, names[number], rowid, _song(song)) for number, rowid, *song in items if number in names)


def _read(connection: sqlite3.Connection, name: str) -> ForeignLibrary:
    columns = _columns(connection, "songs")
    address = "url" if "url" in columns else "filename"
    if not columns >= {address, "title", "artist", "album", "playcount"}:
        raise InputError(f"{name} is a database, but not Strawberry’s or Clementine’s.")
    sql = f"SELECT ROWID, {_song_columns(columns, address)} FROM songs LIMIT ?"
    by_row = {rowid: _song(song) for rowid, *song in connection.execute(sql, [MOST_FOREIGN_SONGS + 1])}
    songs = list(by_row.values())
    places: dict[object, int] = {rowid: place for place, rowid in enumerate(by_row)}
    playlists: dict[int, tuple[str, list[int]]] = {}
    for count, (playlist, title, rowid, song) in enumerate(_playlist_items(connection, address)):
        if count == MOST_FOREIGN_SONGS:
            raise InputError(f"The playlists of {name} have more than {MOST_FOREIGN_SONGS:,} entries together.")
        key: object = rowid
        if song.location and (rowid not in by_row or by_row[rowid].location != song.location):
            key = song = song._replace(use=PastUse(), hidden=False)  # its counts are only a copy of its tags'
            if places.setdefault(key, len(songs)) == len(songs):
                songs.append(song)
        if key in places:
            playlists.setdefault(playlist, (title, []))[1].append(places[key])
    return ForeignLibrary("Strawberry" if address == "url" else "Clementine", "", songs, list(playlists.values()))


def read_strawberry(path: Path) -> ForeignLibrary:
    try:
        with read_only(path) as connection:
            connection.text_factory = lambda text: text.decode(errors="surrogateescape")
            return _read(connection, shown_path(path))
    except sqlite3.Error as error:
        raise InputError(f"{shown_path(path)} is a damaged or locked database ({error}).") from error
