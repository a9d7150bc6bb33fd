"""The parts of migrations that SQL cannot express. Like the migrations, a released one is never edited."""

import json
import os
import re
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from playlistgen.domain import is_spoken_genre, path_ending, search_key
from playlistgen.store.conversion_of_groups import convert_groups
from playlistgen.store.copies import read_only, upgrade_copy


def _by_name(values: Sequence[float], layouts: Sequence[Any]) -> dict[str, list[float]]:
    """Cuts weights by the first layout of facets that fits them. Weights that fit none were ignored before too."""
    for facets in layouts:
        sizes = [size for _, size, *_ in facets]
        if sum(sizes) == len(values):
            parts = np.split(np.array(values), np.cumsum(sizes)[:-1])
            return {facet[0]: part.tolist() for facet, part in zip(facets, parts, strict=True)}
    return {}


def _convert_map_steps(connection: sqlite3.Connection, layouts: Sequence[Any]) -> None:
    standing: dict[tuple[object, ...], int | None] = {}  # the row of each pin of the step before
    for step, layout_id, undone, *blobs, pins, names in connection.execute("SELECT * FROM map_steps ORDER BY id"):
        weights = [json.dumps(_by_name(np.frombuffer(blob, "<f4").tolist(), layouts)) for blob in blobs]
        connection.execute("INSERT INTO similarity_steps VALUES (?, ?, ?, ?)", [step, undone, *weights])
        connection.execute("INSERT INTO map_states VALUES (?, ?, ?)", [step, layout_id, names])
        before = standing
        standing = {}
        for number, pin in enumerate(json.loads(pins), 1):
            lists = [json.dumps(pin[name]) for name in ("companions", "away_from", "held")]
            values = (number, json.dumps(pin["song_ids"]), pin["cell"], *lists)
            sql = "INSERT INTO judgements VALUES (NULL, ?, NULL, ?, ?, ?, ?, ?, ?)"
            if values in before:
                standing[values] = before.pop(values)
            else:
                standing[values] = connection.execute(sql, [step, *values]).lastrowid
        connection.executemany(
            "UPDATE judgements SET until_step = ? WHERE id = ?", [(step, n) for n in before.values()]
        )
    connection.execute("DROP TABLE map_steps")


def _convert_station_options(connection: sqlite3.Connection, layouts: Sequence[Any]) -> None:
    for station_id, stored in connection.execute("SELECT id, options FROM stations").fetchall():
        options = json.loads(stored)
        if options.get("own_weights") is not None:
            options["own_weights"] = _by_name(options["own_weights"], layouts)
        if "search" in options:  # searching ignores undecodable bytes, but no export could hold them
            options["search"] = re.sub(r"[\ud800-\udfff]", "", options["search"])
        connection.execute("UPDATE stations SET options = ? WHERE id = ?", [json.dumps(options), station_id])


def _to_format_6(connection: sqlite3.Connection) -> None:
    layouts = [json.loads(row[0]) for row in connection.execute("SELECT facets FROM scalings ORDER BY space_id DESC")]
    _convert_map_steps(connection, layouts)
    _convert_station_options(connection, layouts)


def _to_format_11(connection: sqlite3.Connection) -> None:
    """Searching ignores typographic marks from now on."""
    connection.create_function("search_key", 1, search_key, deterministic=True)
    columns = ("title_key", "artist_key", "album_key", "album_artist_key", "composer_key", "genre_key", "words")
    assignments = ", ".join(f"{column} = search_key({column})" for column in columns)
    connection.execute(f"UPDATE songs SET {assignments} WHERE length(words) != length(CAST(words AS BLOB))")


# A term as release 0.1 read it: it had fewer keywords, and neither OR nor brackets.
_FIRST_TERM = re.compile(
    r'(?i)(-?(?:title|artist|album|composer|genre|folder|year|bpm):\s*)?(?:["“„][^"“”]*["“”]?|(\S*))'
)
_LATER_SYNTAX = re.compile(r"(?i)-?(\(|(work|mood|sounds|voice|energy|rating|liked|plays|skips|added|played|length):)")


def search_from_first_release(search: str) -> str:
    """The search that means today what this one meant in 0.1."""

    def as_text(term: re.Match[str]) -> str:
        keyword, word = term[1] or "", term[2] or ""
        if not keyword and _LATER_SYNTAX.match(word) and not re.search('["“”]', word):
            return f'"{word}"'
        return keyword + re.sub(r"\bOR\b", "or", word) if word else term[0]

    return _FIRST_TERM.sub(as_text, search)


def _first_release_searches(connection: sqlite3.Connection) -> set[tuple[int, str]]:
    """(station, search), from the copy that was made when the library left that release."""
    library = Path(os.fsdecode(connection.execute("SELECT CAST(file AS BLOB) FROM pragma_database_list").fetchone()[0]))
    with suppress(sqlite3.Error), read_only(upgrade_copy(library, 5)) as copy:
        return set(copy.execute("SELECT id, json_extract(options, '$.search') FROM stations"))
    return set()


def _to_format_12(connection: sqlite3.Connection) -> None:
    sql = """UPDATE stations SET options = json_set(options, '$.search', ?)
        WHERE id = ? AND json_extract(options, '$.search') = ?"""
    for station_id, search in _first_release_searches(connection):
        connection.execute(sql, [search_from_first_release(search or ""), station_id, search])
    # Until the next scan reads their tags again, these songs count as speech by their genre alone.
    connection.create_function("is_spoken_genre", 1, is_spoken_genre)
    in_file = "SELECT json_extract(in_file, '$') FROM corrections WHERE song_id = songs.id AND field = 'genre'"
    connection.execute(f"UPDATE songs SET speech = 0 WHERE speech AND is_spoken_genre(coalesce(({in_file}), genre))")


def _renumbered(stored: str, new_ids: dict[int, int]) -> list[int]:
    return [new_ids.get(id_, id_) for id_ in json.loads(stored)]


def _awaited_to_songs(connection: sqlite3.Connection) -> dict[int, bytes]:
    """Songs of a backup that were still awaited become offline songs. Returns the path of each one's file."""
    paths = {}
    new_ids = {}
    for id_, song_id, _, folder, relative, fingerprint, *facts in connection.execute("SELECT * FROM awaited_songs"):
        if not song_id:
            connection.execute("INSERT OR IGNORE INTO folders (path, watched) VALUES (CAST('restored' AS BLOB), 0)")
            sql = """INSERT INTO files (folder_id, relative, size, modified_ns, online, hidden)
                SELECT id, ?, -1, 0, 0, 2 FROM folders WHERE path = CAST('restored' AS BLOB)"""
            file_id = connection.execute(sql, [str(id_).encode()]).lastrowid
            sql = """INSERT INTO songs (
                file_id, title, artist, album, duration, start, end, title_key, artist_key, album_key, status, revision,
                album_artist, composer, genre, compilation, album_artist_key, composer_key, genre_key, folder_key, words
            ) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'pending', 0, '', '', '', 0, '', '', '', '', '')"""
            song_id = connection.execute(sql, [file_id, *facts, *map(search_key, facts[:3])]).lastrowid
            new_ids[-id_] = song_id or 0
        sql = """UPDATE files SET gone = 1, fingerprint = ?
            WHERE id = (SELECT file_id FROM songs WHERE id = ?) RETURNING id"""
        paths[connection.execute(sql, [fingerprint, song_id]).fetchall()[0][0]] = folder + b"/" + relative
    for table, column in (("judgements", "companions"), ("judgements", "held"), ("map_cells", "anchors")):
        for rowid, stored in connection.execute(f"SELECT rowid, {column} FROM {table}").fetchall():
            sql = f"UPDATE {table} SET {column} = ? WHERE rowid = ?"
            connection.execute(sql, [json.dumps(_renumbered(stored, new_ids)), rowid])
    for step, stored in connection.execute("SELECT step_id, plots FROM map_states").fetchall():
        plots = [
            [*plot[:2], *(_renumbered(json.dumps(ids), new_ids) for ids in plot[2:])] for plot in json.loads(stored)
        ]
        connection.execute("UPDATE map_states SET plots = ? WHERE step_id = ?", [json.dumps(plots), step])
    connection.execute("DROP TABLE awaited_songs")
    return paths


def _to_format_13(connection: sqlite3.Connection) -> None:
    restored = _awaited_to_songs(connection)
    sql = "SELECT files.id, path, relative, online FROM files JOIN folders ON folders.id = folder_id ORDER BY 1"
    for file_id, folder, relative, online in connection.execute(sql).fetchall():
        if former := not online and re.fullmatch(rb"(?s)(.*?)( track)? \(former, \d+\)", relative):
            connection.execute("UPDATE files SET gone = 1 WHERE id = ?", [file_id])
        path = restored.get(file_id) or os.fsencode(
            Path(*map(os.fsdecode, (folder, former[1] if former else relative)))
        )
        place = [-file_id if file_id in restored else file_id, file_id, path, path_ending(os.fsdecode(path))]
        connection.execute("INSERT INTO places VALUES (?, ?, ?, ?)", place)
    connection.create_function("search_key", 1, search_key, deterministic=True)
    connection.execute(
        "UPDATE songs SET file_title_key = search_key(json_extract(file_tags, '$.title')) "
        "WHERE json_extract(file_tags, '$.title') IS NOT NULL"
    )
    # Kept-out folders follow only the songs that move from now on.
    (newest,) = connection.execute("SELECT max(0, coalesce(max(id), 0)) FROM places").fetchone()
    for (rules,) in connection.execute("SELECT json FROM settings WHERE name = 'kept out'").fetchall():
        since = dict.fromkeys(json.loads(rules).get("folders", []), newest)
        connection.execute("INSERT INTO settings VALUES ('kept out since', ?)", [json.dumps(since)])


def search_before_shelves(search: str) -> str:
    """The search that means today what this one meant before `shelf:` was a keyword."""
    term = r'(?i)["“„][^"“”]*["“”]?|(?<![^\s(])(-?shelf:[^\s"“”„)]*)'
    return re.sub(term, lambda found: f'"{found[1]}"' if found[1] else found[0], search)


def _to_format_17(connection: sqlite3.Connection) -> None:
    convert_groups(connection)
    connection.create_function("converted", 1, search_before_shelves, deterministic=True)
    for table, column, path in (
        ("stations", "options", "$.search"),
        ("playlists", "recipe", "$.search"),
        ("playlists", "recipe", "$.source.search"),
    ):
        search = f"json_extract({column}, '{path}')"
        changed = f"json_set({column}, '{path}', converted({search}))"
        connection.execute(f"UPDATE {table} SET {column} = {changed} WHERE {search} LIKE '%shelf:%'")


# Each runs after the migration with its number, in the same transaction.
CONVERSIONS: dict[int, Callable[[sqlite3.Connection], None]] = {
    6: _to_format_6,
    11: _to_format_11,
    12: _to_format_12,
    13: _to_format_13,
    17: _to_format_17,
}
