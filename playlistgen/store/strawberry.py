"""Reading the database of Strawberry, or of Clementine, from which it descends. Nothing is written to it."""

import sqlite3
from pathlib import Path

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
_NUMBERS = ("length", "rating", "playcount", "skipcount", "ctime", "lastplayed", "beginning")


def _columns(connection: sqlite3.Connection, table: str) -> set[str]:
    sql = """SELECT info.name FROM sqlite_master AS own, pragma_table_info(own.name) AS info
        WHERE own.type = 'table' AND own.name = ?"""
    return {name for (name,) in connection.execute(sql, [table])}


def _text(column: str) -> str:
    """Clementine keeps addresses as blobs."""
    return f"CAST(coalesce({column}, '') AS TEXT)"


def _songs(connection: sqlite3.Connection, address: str, columns: set[str]) -> dict[int, ForeignSong]:
    texts = [
        _text(name) for name in (address, "title", "artist", "album", "cue_path" if "cue_path" in columns else "''")
    ]
    numbers = [f"CAST(coalesce({name}, 0) AS REAL)" if name in columns else "0" for name in _NUMBERS]
    rows = connection.execute(
        f"SELECT ROWID, {', '.join(texts + numbers)} FROM songs LIMIT ?", [MOST_FOREIGN_SONGS + 1]
    )
    songs = {}
    for rowid, location, title, artist, album, sheet, length, rating, plays, skips, added, played, start in rows:
        use = PastUse(stars_of(rating), 0, sane_count(plays), sane_count(skips), sane_time(added), sane_time(played))
        start = start / _NANOSECONDS if sheet or start > 0 else None
        songs[rowid] = ForeignSong(location, title, artist, album, max(length, 0) / _NANOSECONDS, use, start)
    return songs


def _read(connection: sqlite3.Connection, name: str) -> ForeignLibrary:
    columns = _columns(connection, "songs")
    address = "url" if "url" in columns else "filename"
    if not columns >= {address, "title", "artist", "album", "playcount"}:
        raise InputError(f"{name} is a database, but not Strawberry’s or Clementine’s.")
    by_row = _songs(connection, address, columns)
    songs = list(by_row.values())
    places = {rowid: place for place, rowid in enumerate(by_row)}
    item_columns = _columns(connection, "playlist_items")
    link = "collection_id" if "collection_id" in item_columns else "library_id"
    playlists: dict[int, tuple[str, list[int]]] = {}
    if item_columns >= {link, address, "playlist"} and "name" in _columns(connection, "playlists"):
        sql = f"""SELECT playlist, {_text("name")}, {link}, {_text(address)} FROM playlist_items
            JOIN playlists ON playlists.ROWID = playlist ORDER BY playlist, playlist_items.ROWID"""
        for count, (playlist, title, rowid, location) in enumerate(connection.execute(sql)):
            if count == MOST_FOREIGN_SONGS:
                raise InputError(f"The playlists of {name} have more than {MOST_FOREIGN_SONGS:,} entries together.")
            own_file = location and (rowid not in places or songs[places[rowid]].location != location)
            if own_file:
                songs.append(ForeignSong(location))
            if own_file or rowid in places:
                playlists.setdefault(playlist, (title, []))[1].append(len(songs) - 1 if own_file else places[rowid])
    player = "Strawberry" if address == "url" else "Clementine"
    return ForeignLibrary(player, player, songs, list(playlists.values()))


def read_strawberry(path: Path) -> ForeignLibrary:
    try:
        with read_only(path) as connection:
            connection.text_factory = lambda text: text.decode(errors="surrogateescape")
            return _read(connection, shown_path(path))
    except sqlite3.Error as error:
        raise InputError(f"{shown_path(path)} is a damaged or locked database ({error}).") from error
