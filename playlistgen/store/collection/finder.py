"""Finding, sorting and grouping songs."""

import json
import os
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import methodcaller
from typing import Literal, NamedTuple

import numpy as np

from playlistgen.domain import FieldKind, Ints, SongField, Tags, natural, search_key, split_genres
from playlistgen.store.database import Database
from playlistgen.store.search import INDEXED_COLUMNS, WordIndex, compile_search, relevance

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

    def matching(self, search: str) -> Ints:
        """Ids, in no order."""
        condition, values = compile_search(search, self._db.now())
        return self._numbers(f"SELECT group_concat(id) FROM listed_songs AS songs WHERE {condition}", values)

    def scored(self, search: str) -> tuple[Ints, Ints]:
        """The ids that match, and how well."""
        condition, values = compile_search(search, self._db.now())
        score, own_values = relevance(search) or ("0", [])
        sql = f"SELECT group_concat(id * 1000 + {score}) FROM listed_songs AS songs WHERE {condition}"
        return np.divmod(self._numbers(sql, [*own_values, *values]), 1000)

    def word_index(self) -> WordIndex:
        return WordIndex(self._db.stream(f"SELECT {', '.join(INDEXED_COLUMNS)} FROM listed_songs AS songs"))

    def in_album_order(self) -> Ints:
        """As on an album's page, tracks without a number go by the names of their files."""
        album = f"{_in_order('album_key')}, {_in_order('iif(length(album_artist_key), album_artist_key, folder_key)')}"
        file_name = "(SELECT in_order(relative) FROM files WHERE id = file_id)"
        order = f"{album}, coalesce(disc, 1), track, CASE WHEN track IS NULL THEN {file_name} END, start, id"
        return self._numbers(f"SELECT group_concat(id) FROM (SELECT id FROM listed_songs AS songs ORDER BY {order})")

    def ranks(self, by: SongField) -> tuple[Ints, Ints]:
        """Ids, and their ranks from 1. Equal values share a rank, and a song without a value has none."""
        key = f"{by.name}_key" if by.kind is FieldKind.TEXT else by.name
        if by.name in ("plays", "skips"):
            key = f"1 + {key}"
        order = "iif(key LIKE 'the _%', substr(key, 5), key)" if by.name in _NAMES else "key"
        if f"{by.name}_sort" in Tags.__dataclass_fields__:  # one song's sort tag serves for all with that name
            order = f"coalesce(nullif(max({by.name}_sort), ''), {order})"
        order = _in_order(order) if by.kind is FieldKind.TEXT else order
        blank = "''" if by.kind is FieldKind.TEXT else "'', 0"
        sql = f"""SELECT group_concat(ids, ',0,') FROM (SELECT {key} AS key, group_concat(id) AS ids
            FROM listed_songs AS songs GROUP BY key HAVING key NOT IN ({blank}) ORDER BY {order}, key)"""
        listed = self._numbers(sql)
        return listed[listed > 0], 1 + np.cumsum(listed == 0)[listed > 0]

    def sort_names(self) -> dict[str, str]:
        """The sort tag of each artist and composer who has one, by the name's search key."""
        selects = [
            f"SELECT {name}_key, max({name}_sort) FROM listed_songs AS songs WHERE {name}_sort != '' GROUP BY 1"
            for name in _NAMES
        ]
        return dict(self._db.rows(" UNION ALL ".join(selects)))

    def values(self, name: str) -> dict[int, float]:
        """A field of the history, for the songs that have it."""
        return dict(self._db.rows(f"SELECT id, {name} AS value FROM listed_songs AS songs WHERE value"))

    def browsed(self, song_ids: Sequence[int]) -> list[BrowsedSong]:
        sql = f"""SELECT songs.{", ".join(BrowsedSong._fields[:-2])}, folders.path, relative FROM json_each(?)
            JOIN songs ON songs.id = value JOIN files ON files.id = file_id JOIN folders ON folders.id = folder_id"""
        rows = self._db.rows(sql, [json.dumps(song_ids)])
        decode = methodcaller("decode", sys.getfilesystemencoding(), sys.getfilesystemencodeerrors())
        return [BrowsedSong._make((*row[:-2], decode(row[-2]), decode(row[-1]))) for row in rows]

    def by_tag(self, name: Literal["album", "genre", "composer"]) -> Iterator[tuple[str, list[int]]]:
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

    def credited(self, name_key: str) -> list[tuple[int, str, str]]:
        """(id, album, artists' keys) of the songs whose artist or album artist holds that."""
        sql = """SELECT id, album, artist_key || char(10) || album_artist_key AS names FROM listed_songs
            WHERE instr(names, ?)"""
        return self._db.rows(sql, [name_key])

    def genres(self) -> list[str]:
        tags = self._db.column("SELECT DISTINCT genre FROM listed_songs AS songs WHERE genre != ''")
        return sorted({search_key(genre): genre for tag in tags for genre in split_genres(tag)}.values(), key=natural)

    def works(self, song_ids: Iterable[int]) -> list[list[int]]:
        """The movements, in order, of each work that one of the songs belongs to."""
        sql = f"""SELECT json_group_array(id) FROM (
                SELECT id, {_WORK} FROM listed_songs AS songs WHERE work_key != '' AND ({_WORK}) IN (
                    SELECT {_WORK} FROM listed_songs AS songs WHERE id IN (SELECT value FROM json_each(?)))
                ORDER BY disc, track, start, in_order(movement_key), id
            ) GROUP BY {_WORK} HAVING count(*) > 1"""
        return list(map(json.loads, self._db.column(sql, [json.dumps(list(song_ids))])))
