"""Finding, sorting and grouping songs."""

import json
import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import methodcaller
from typing import Literal, NamedTuple

import numpy as np

from playlistgen.domain import Ints, SongField, Tags, search_key
from playlistgen.store.database import AMONG, Database
from playlistgen.store.search.compiling import Condition, column_of, compile_search, plain_text, relevance, trigrams

_NAMES = ("artist", "album_artist", "composer")
_WORK = "work_key, album_key, composer_key, folder_key"


class BrowsedSong(NamedTuple):
    """What browsing needs to know of each song."""

    id: int
    title: str
    album: str
    album_artist: str
    artist: str
    compilation: bool
    release: str
    year: int | None
    disc: int | None
    track: int | None
    start: float
    root: str  # its music folder
    relative: str


def _in_order(key: str) -> str:
    """SQL for `natural` of a search key. It calls Python only for those with a digit."""
    return f"iif({key} GLOB '*[0-9]*', in_order({key}), {key})"


class SongFinder:
    def __init__(self, database: Database) -> None:
        self._db = database

    def _numbers(self, sql: str, values: Sequence[object] = ()) -> Ints:
        """From one row of them between commas, which is several times quicker than a row for each."""
        return np.fromstring(self._db.column(sql, values)[0] or "", np.int64, sep=",")

    def _condition(self, search: str, among: Ints | None = None) -> Condition:
        condition, values = compile_search(search, self._db.now())
        if among is not None:
            return f"id {AMONG} AND {condition}", [json.dumps(among.tolist()), *values]
        if query := trigrams(search):
            return f"id IN (SELECT rowid FROM song_words WHERE song_words MATCH ?) AND {condition}", [query, *values]
        return condition, values

    def matching(self, search: str, among: Ints | None = None) -> Ints:
        """Ids, in no order."""
        condition, values = self._condition(search, among)
        return self._numbers(f"SELECT group_concat(id) FROM listed_songs WHERE {condition}", values)

    def scored(self, search: str, song_ids: Ints) -> tuple[Ints, Ints]:
        """The ids, and how well each matches."""
        score, values = relevance(search) or ("0", [])
        sql = f"SELECT group_concat(id * 1000 + {score}) FROM songs WHERE id {AMONG}"
        return np.divmod(self._numbers(sql, [*values, json.dumps(song_ids.tolist())]), 1000)

    def named(self, search: str, most: int) -> Ints:
        """Songs whose whole title, artist or album is the search's text."""
        selects = (f"SELECT id FROM songs WHERE {name}_key = ?1" for name in ("title", "artist", "album"))
        sql = f"SELECT group_concat(id) FROM ({' UNION ALL '.join(selects)} LIMIT ?2)"
        return self._numbers(sql, [plain_text(search), most])

    def called(self, field: Literal["title", "artist", "album"], name: str) -> Ints:
        """Listed songs whose whole tag is that name."""
        sql = f"SELECT group_concat(id) FROM listed_songs WHERE {field}_key = ?"
        return self._numbers(sql, [search_key(name)])

    def words_of_some(self, search: str, most: int) -> list[tuple[str, str]]:
        """For a few songs that match: the keys of their artists and composers, and all their words."""
        condition, values = self._condition(search)
        names = " || char(10) || ".join(f"{name}_key" for name in _NAMES)
        return self._db.rows(f"SELECT {names}, words FROM listed_songs WHERE {condition} LIMIT ?", [*values, most])

    def by_text(self, field: SongField) -> Ints:
        """The ids of the songs that have it, in its order, with a 0 wherever its value changes."""
        order = "iif(key LIKE 'the _%', substr(key, 5), key)" if field.name in _NAMES else "key"
        if f"{field.name}_sort" in Tags.__dataclass_fields__:  # one song's sort tag serves for all with that name
            order = f"coalesce(nullif(max({field.name}_sort), ''), {order})"
        sql = f"""SELECT group_concat(ids, ',0,') FROM (SELECT {field.name}_key AS key, group_concat(id) AS ids
            FROM songs NOT INDEXED WHERE shown_as IS NULL AND key != ''
            GROUP BY key ORDER BY {_in_order(order)}, key)"""
        return self._numbers(sql)

    def values(self, field: SongField) -> tuple[Ints, Ints]:
        """The ids of the songs that have a number or a date, and it in thousandths."""
        column = column_of(field)
        has_it = "1" if field.name in ("plays", "skips") else column
        sql = f"""SELECT group_concat(id), group_concat(CAST(1000 * {column} AS INTEGER))
            FROM listed_songs WHERE {has_it}"""
        ids, values = (np.fromstring(text or "", np.int64, sep=",") for text in self._db.rows(sql)[0])
        return ids, values

    def sort_names(self) -> dict[str, str]:
        """The sort tag of each artist and composer who has one, by the name's search key."""
        selects = [
            f"SELECT {name}_key, max({name}_sort) FROM listed_songs AS songs WHERE {name}_sort != '' GROUP BY 1"
            for name in _NAMES
        ]
        return dict(self._db.rows(" UNION ALL ".join(selects)))

    def browsed(self, song_ids: Sequence[int]) -> list[BrowsedSong]:
        sql = f"""SELECT songs.{", ".join(BrowsedSong._fields[:-2])}, folders.path, relative FROM json_each(?)
            JOIN songs ON songs.id = value JOIN files ON files.id = file_id JOIN folders ON folders.id = folder_id"""
        rows = self._db.rows(sql, [json.dumps(song_ids)])
        decode = methodcaller("decode", sys.getfilesystemencoding(), sys.getfilesystemencodeerrors())
        return [BrowsedSong._make((*row[:-2], decode(row[-2]), decode(row[-1]))) for row in rows]

    def by_tag(self, name: Literal["album", "artist", "genre", "composer"]) -> Iterator[tuple[str, list[int]]]:
        """Each value, and the ids of its songs."""
        rows = self._db.rows(f"SELECT {name}, json_group_array(id) FROM listed_songs AS songs GROUP BY 1")
        return ((value, json.loads(ids)) for value, ids in rows)

    def by_folder(self) -> dict[tuple[str, str], list[int]]:
        """By music folder, and the path from there."""
        groups = defaultdict(list)
        sql = """SELECT songs.id, path, relative FROM listed_songs AS songs
            JOIN files ON files.id = file_id JOIN folders ON folders.id = folder_id"""
        for song_id, root, relative in self._db.stream(sql):
            groups[root, relative.rpartition(b"/")[0]].append(song_id)
        return {(os.fsdecode(root), os.fsdecode(below)): ids for (root, below), ids in groups.items()}

    def credited(self, name: str) -> list[tuple[int, str]]:
        """(id, artists' keys) of the songs whose artist or album artist may hold that name."""
        song_ids = self.matching(" ".join(f"artist:{word}" for word in re.findall(r"\w+", search_key(name))[:20]))
        sql = f"SELECT id, artist_key || char(10) || album_artist_key FROM songs WHERE id {AMONG}"
        return self._db.rows(sql, [json.dumps(song_ids.tolist())])

    def works(self, song_ids: Iterable[int]) -> list[list[int]]:
        """The movements, in order, of each work that one of the songs belongs to."""
        sql = f"""SELECT json_group_array(id) FROM (
                SELECT id, {_WORK} FROM listed_songs AS songs WHERE work_key != '' AND ({_WORK}) IN (
                    SELECT {_WORK} FROM listed_songs AS songs WHERE id {AMONG})
                ORDER BY disc, track, start, in_order(movement_key), id
            ) GROUP BY {_WORK} HAVING count(*) > 1"""
        return list(map(json.loads, self._db.column(sql, [json.dumps(list(song_ids))])))
