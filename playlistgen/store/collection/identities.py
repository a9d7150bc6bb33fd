"""Looking songs up by what they can be known by. Hidden songs are found too."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from playlistgen.domain import Identity, Topic, path_ending, search_key
from playlistgen.store.database import AMONG, Database

MOST_CANDIDATES = 50  # for each way of looking
_JOINED = "songs JOIN files ON files.id = file_id"


class Place(NamedTuple):
    id: int  # later places have higher ones; those from a backup lie below 0
    path: str
    file_id: int
    recording: int
    is_heard: bool  # its file's audio has been read, here or for a backup
    is_there: bool


class Identities:
    def __init__(self, database: Database) -> None:
        self._db = database

    def get(self, song_ids: Iterable[int]) -> list[Identity]:
        sql = f"""SELECT title, artist, file_tags, relative, album, duration, start, fingerprint, songs.id, recording,
            file_id, online AND NOT hidden, shown_as IS NULL,
            (SELECT count(*) || ' ' || total(duration) FROM songs AS track WHERE track.file_id = files.id)
            FROM {_JOINED} WHERE songs.id {AMONG}"""
        if not (rows := self._db.rows(sql, [json.dumps(list(song_ids))])):
            return []
        paths = defaultdict(list)
        sql = f"SELECT file_id, path FROM places WHERE file_id {AMONG} ORDER BY id DESC"
        for file_id, path in self._db.rows(sql, [json.dumps([row[10] for row in rows])]):
            paths[file_id].append(os.fsdecode(path))
        identities = []
        for title, artist, file_tags, relative, *facts, whole_file in rows:
            in_file = json.loads(file_tags) if file_tags else {}
            tracks, file_duration = whole_file.split()
            names = [title, in_file.get("title", "")], [artist, in_file.get("artist", "")]
            of_file = relative.count(b"/") + 1, int(tracks), float(file_duration)
            identities.append(Identity._make((paths[facts[6]], *names, *facts, *of_file)))
        return identities

    def with_fingerprint(self, fingerprint: str) -> list[int]:
        sql = "SELECT id FROM songs WHERE file_id IN (SELECT id FROM files WHERE fingerprint = ? LIMIT ?)"
        return self._db.column(sql, [fingerprint, MOST_CANDIDATES]) if fingerprint else []

    def titled(self, title: str, duration: float) -> list[int]:
        """The nearest in length, if there are many, and those that only add a mark such as "?"."""
        sql = """SELECT * FROM (SELECT id FROM songs WHERE title_key = ?1 AND duration >= ?2 ORDER BY duration LIMIT ?3)
            UNION ALL SELECT * FROM (
                SELECT id FROM songs WHERE title_key = ?1 AND duration < ?2 ORDER BY duration DESC LIMIT ?3)
            UNION ALL SELECT * FROM (SELECT id FROM songs WHERE file_title_key = ?1 LIMIT ?3)
            UNION ALL SELECT * FROM (SELECT id FROM songs WHERE title_key BETWEEN ?1 || '!' AND ?1 || '@' LIMIT ?3)"""
        return self._db.column(sql, [search_key(title), duration, MOST_CANDIDATES // 2])

    def ending_in(self, ending: str) -> list[int]:
        """The songs of files that have been at a path with that `path_ending`."""
        sql = """SELECT id FROM songs WHERE file_id IN (
            SELECT file_id FROM places WHERE ending >= ? AND ending < ? LIMIT ?)"""
        return self._db.column(sql, [ending, f"{ending}\U0010ffff", MOST_CANDIDATES]) if ending else []

    def at(self, path: str) -> list[int]:
        """The listed songs of the file whose latest place that is."""
        sql = """SELECT songs.id FROM places JOIN files ON files.id = places.file_id
            JOIN listed_songs AS songs ON songs.file_id = files.id WHERE ending = ? AND path = ? AND NOT gone
            AND places.id = (SELECT max(id) FROM places WHERE file_id = files.id) ORDER BY start"""
        return self._db.column(sql, [path_ending(path), os.fsencode(path)])

    def as_long_as(self, song: Identity, seconds: float) -> list[int]:
        """Other songs, the nearest in length first."""
        sql = """SELECT id FROM songs WHERE duration BETWEEN ?1 - ?2 AND ?1 + ?2 AND id != ?3
            ORDER BY abs(duration - ?1) LIMIT ?4"""
        return self._db.column(sql, [song.duration, seconds, song.id, 2 * MOST_CANDIDATES])

    def was_known_with(self, song: Identity, other: Identity) -> bool:
        """Whether its file was seen before the other's, or else in the same backup, so that it did not come from it."""
        sql = "SELECT min(id) FROM places WHERE file_id = ?"
        own, theirs = (self._db.column(sql, [each.file_id])[0] for each in (song, other))
        return bool(own < max(theirs, 0))

    def any_sought(self) -> bool:
        return bool(self._db.rows("SELECT 1 FROM songs WHERE sought LIMIT 1"))

    def joined_unheard(self) -> list[int]:
        """Songs that were joined by their tags to one whose file is now here too."""
        sql = f"""SELECT max(songs.id) FROM links CROSS JOIN {_JOINED} WHERE kind = 'same' AND evidence = 'tags'
            AND songs.id IN (song_id, other_id) GROUP BY song_id, other_id HAVING min(online AND status = 'ready')"""
        return self._db.column(sql)

    def without_sketch(self, song_ids: Iterable[int]) -> list[int]:
        """Those that are here, and were analysed before there were sketches."""
        sql = f"""SELECT songs.id FROM {_JOINED} WHERE online AND status = 'ready' AND songs.id IN (
            SELECT value FROM json_each(?) WHERE NOT EXISTS (SELECT 1 FROM sketches WHERE song_id = value))"""
        return self._db.column(sql, [json.dumps(list(song_ids))])

    def any_here(self) -> bool:
        return bool(self._db.rows("SELECT 1 FROM files WHERE online LIMIT 1"))

    def unsought(self) -> list[int]:
        """The songs whose files are away, and which have not been looked for since."""
        return self._db.column(
            "SELECT songs.id FROM files CROSS JOIN songs ON file_id = files.id WHERE NOT online AND NOT sought"
        )

    def set_sought(self, song_ids: Sequence[int], sought: bool = True) -> None:
        with self._db.transaction():
            self._db.rows(
                f"UPDATE songs SET sought = ?1 WHERE sought != ?1 AND id {AMONG}", [sought, json.dumps(song_ids)]
            )

    def sketch(self, song_id: int) -> bytes:
        return b"".join(self._db.column("SELECT samples FROM sketches WHERE song_id = ?", [song_id]))

    def save_sketch(self, song_id: int, samples: bytes) -> None:
        sql = "REPLACE INTO sketches SELECT id, ? FROM songs WHERE id = ?"
        self._db.write(Topic.FILES, sql, [samples, song_id])

    def paths(self) -> Iterable[tuple[int, str]]:
        """Every place, with its file's id."""
        return ((id_, os.fsdecode(path)) for id_, path in self._db.stream("SELECT file_id, path FROM places"))

    def places_of_copies(self, file_ids: Sequence[int]) -> list[Place]:
        """Those of the files, and of all other files that hold one of their recordings, in order."""
        sql = f"""SELECT DISTINCT places.id, path, file_id, recording, fingerprint != '', online AND NOT hidden
            FROM {_JOINED} JOIN places USING (file_id)
            WHERE recording IN (SELECT recording FROM songs WHERE file_id {AMONG}) ORDER BY 1"""
        return [Place(id_, os.fsdecode(path), *rest) for id_, path, *rest in self._db.rows(sql, [json.dumps(file_ids)])]

    def newest_place(self) -> int:
        return max(0, *self._db.column("SELECT coalesce(max(id), 0) FROM places"))
