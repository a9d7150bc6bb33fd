"""Which songs are one recording. Joining and parting them moves no history, which is read by recording."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from playlistgen.domain import Link, LinkEvidence, LinkKind, Topic
from playlistgen.store.database import AMONG, AMONG_COPIES, Database

_HISTORY_TABLES = (
    *("listens", "verdicts", "seeds", "rests", "bookmarks", "playlist_songs", "judgements", "ratings"),
    *("imported", "unloved", "corrections"),
)
_IS_TAUGHT = " OR ".join(f"EXISTS (SELECT 1 FROM {table} WHERE song_id = songs.id)" for table in _HISTORY_TABLES)
_PRESENT = "SELECT 1 FROM songs AS copy JOIN files ON files.id = file_id WHERE online AND NOT hidden AND copy"
# What is said of a whole file holds for each of its tracks.
_PASSED_ON = {
    "ratings": ("stars, given_at", "1"),
    "rests": ("until", "1"),
    "seeds": ("station_id, added_at", "1"),
    "judgements": ("kind, number, belongs, act", "1"),
    "imported": ("import_id, item, rating, loved, plays, skips, added, played", "1"),
    "corrections": ("field, value", "field NOT IN ('title', 'track', 'movement')"),
    "verdicts": ("station_id, given_at, label, occasion, after_listen", "label IS NOT NULL"),
    "listens": ("station_id, started_at, ending, heard, duration, full_play, source, excuse, import_id", "full_play"),
}


class Taught(NamedTuple):
    """How much some recordings have been taught."""

    ratings: int
    plays: int
    verdicts: int
    bans: int
    playlist_places: int
    filed: int
    pins: int
    corrections: int


def _link(song_id: int, other_id: int, kind: str, evidence: str, reason: str) -> Link:
    return Link(song_id, other_id, LinkKind(kind), LinkEvidence(evidence), reason)


class Recordings:
    def __init__(self, database: Database) -> None:
        self._db = database

    def of(self, song_ids: Iterable[int]) -> dict[int, int]:
        return dict(self._db.rows(f"SELECT id, recording FROM songs WHERE id {AMONG}", [json.dumps(list(song_ids))]))

    def copies(self, song_ids: Iterable[int]) -> list[int]:
        """The songs, and every other copy of their recordings, listed or not."""
        return self._db.column(f"SELECT id FROM songs WHERE id {AMONG_COPIES}", [json.dumps(list(song_ids))])

    def links(self, song_ids: Iterable[int] | None = None) -> list[Link]:
        """Those with an end among the songs, or all."""
        if song_ids is None:
            return [_link(*row) for row in self._db.rows("SELECT * FROM links")]
        sql = f"SELECT * FROM links WHERE song_id {AMONG} UNION SELECT * FROM links WHERE other_id {AMONG}"
        return [_link(*row) for row in self._db.rows(sql, [json.dumps(list(song_ids))] * 2)]

    def change_links(self, removed: Collection[Link], added: Collection[Link]) -> list[int]:
        """Returns the songs of the recordings that were joined or parted."""
        with self._db.transaction() as connection:
            connection.executemany("DELETE FROM links WHERE song_id = ? AND other_id = ?", (x.pair for x in removed))
            sql = """REPLACE INTO links SELECT ?1, ?2, ?3, ?4, ?5
                WHERE (SELECT count(*) FROM songs WHERE id IN (?1, ?2)) = 2"""
            connection.executemany(sql, ((*link.pair, *link[2:]) for link in added))
            self._db.announce(Topic.FILES)
            of = self.of({id_ for link in added for id_ in link.pair})
            changing = [
                link for link in added if (link.kind is LinkKind.SAME) != (len(set(map(of.get, link.pair))) == 1)
            ]
            return self._regroup(self.copies({id_ for link in (*removed, *changing) for id_ in link.pair}))

    def _regroup(self, song_ids: Sequence[int]) -> list[int]:
        neighbours = defaultdict(list)
        for link in self.links(song_ids):
            if link.kind is LinkKind.SAME:
                neighbours[link.song_id].append(link.other_id)
                neighbours[link.other_id].append(link.song_id)
        recordings: dict[int, int] = {}
        for first in sorted(song_ids):
            waiting = [first]
            while waiting:
                if (song_id := waiting.pop()) not in recordings:
                    recordings[song_id] = first
                    waiting += neighbours[song_id]
        if recordings == self.of(recordings):
            return []
        with self._db.transaction() as connection:
            revision = self._db.announce(Topic.SONGS)
            sql = "UPDATE songs SET copy_of = nullif(?2, id), revision = ?3 WHERE id = ?1"
            connection.executemany(sql, ((*pair, revision) for pair in recordings.items()))
            for topic in (Topic.RATINGS, Topic.HISTORY, Topic.RESTS, Topic.SHELVES):
                self._db.announce(topic)
        return list(recordings)

    def doubts(self) -> list[Link]:
        """From a song with a history and no file, to one that is here and may be it."""
        sql = f"""SELECT away.id, other.id, kind, evidence, links.reason
            FROM links JOIN songs AS away ON away.id IN (song_id, other_id)
            JOIN songs AS other ON other.id = song_id + other_id - away.id
            WHERE kind = 'doubt' AND EXISTS ({_PRESENT}.id = other.id)
            AND NOT EXISTS ({_PRESENT}.recording = away.recording) ORDER BY 1, 2"""
        doubts = [_link(*row) for row in self._db.rows(sql)]
        taught = self.taught(link.song_id for link in doubts)
        return [link for link in doubts if link.song_id in taught]

    def taught(self, song_ids: Iterable[int]) -> set[int]:
        """Those of the songs whose recordings have any history."""
        sql = f"""SELECT id FROM songs AS own WHERE id {AMONG}
            AND EXISTS (SELECT 1 FROM songs WHERE recording = own.recording AND ({_IS_TAUGHT}))"""
        return set(self._db.column(sql, [json.dumps(list(song_ids))]))

    def all_taught(self) -> list[int]:
        """The songs that any history was given for."""
        return self._db.column(" UNION ".join(f"SELECT song_id FROM {table}" for table in _HISTORY_TABLES))

    def without_a_file(self, song_ids: Iterable[int]) -> list[int]:
        """Those of the songs of whose recordings no copy is here."""
        sql = f"SELECT id FROM songs WHERE id {AMONG} AND NOT EXISTS ({_PRESENT}.recording = songs.recording)"
        return self._db.column(sql, [json.dumps(list(song_ids))])

    def how_taught(self, song_ids: Iterable[int]) -> Taught:
        sql = f"""WITH own AS (SELECT * FROM songs WHERE id {AMONG_COPIES}),
                first AS (SELECT * FROM own WHERE id = recording),
                put AS (SELECT * FROM judgements WHERE belongs AND song_id IN (SELECT id FROM own))
            SELECT (SELECT count(rating) FROM first), (SELECT total(plays) FROM first),
                (SELECT count(label) FROM verdicts WHERE song_id IN (SELECT id FROM own)),
                (SELECT count(*) FROM rests WHERE until = 1e999 AND song_id IN (SELECT id FROM own)),
                (SELECT count(*) FROM playlist_songs WHERE song_id IN (SELECT id FROM own)),
                (SELECT count(*) FROM put WHERE kind = 'shelf'),
                (SELECT count(*) FROM put WHERE kind = 'cell'),
                (SELECT count(*) FROM corrections WHERE song_id IN (SELECT id FROM own))"""
        return Taught(*map(int, self._db.rows(sql, [json.dumps(list(song_ids))])[0]))

    def forget(self, song_ids: Iterable[int]) -> None:
        """Deletes the songs, their copies and their history."""
        listed = json.dumps(self.copies(song_ids))
        with self._db.transaction():
            file_ids = self._db.column(f"DELETE FROM songs WHERE id {AMONG} RETURNING file_id", [listed])
            sql = f"DELETE FROM files WHERE id {AMONG} AND NOT EXISTS (SELECT 1 FROM songs WHERE file_id = files.id)"
            self._db.rows(sql, [json.dumps(file_ids)])
            # If it comes back, its other tracks must be listed again.
            self._db.rows(f"UPDATE files SET stale = 1 WHERE id {AMONG}", [json.dumps(file_ids)])
            if file_ids:
                self._db.announce_other_songs()

    def pass_on(self, whole_id: int, track_ids: Sequence[int]) -> None:
        """The tracks get what was said of the whole file."""
        copies = json.dumps([whole_id])
        with self._db.transaction():
            for table, (columns, condition) in _PASSED_ON.items():
                sql = f"""INSERT OR IGNORE INTO {table} (song_id, {columns}) SELECT track, {columns}
                    FROM (SELECT value AS track FROM json_each(?)), {table}
                    WHERE song_id {AMONG_COPIES} AND {condition}"""
                self._db.rows(sql, [json.dumps(track_ids), copies])
            self._db.announce_other_songs()
