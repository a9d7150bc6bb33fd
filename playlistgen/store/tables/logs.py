"""Listens from other players' logs: adding them to the history, and keeping those whose songs are not here."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from playlistgen.domain import Listen, LoggedListen, LoggedTrack, Topic, is_full_play
from playlistgen.store.database import AMONG, Database
from playlistgen.store.tables.stations import MY_MIX_ID

_CACHE_KILOBYTES = 100_000
_IS_TRACK = "artist = ? AND title = ? AND album = ? AND seconds = ? AND path = ?"


class NamedSong(NamedTuple):
    id: int
    recording: int
    artist: str
    title: str
    album: str
    duration: float


class KnownListen(NamedTuple):
    """As much of a stored listen as it takes to know it again in a log."""

    at: float
    source: str
    is_brief: bool


class Logs:
    def __init__(self, database: Database) -> None:
        self._db = database

    def named_songs(self) -> Iterator[NamedSong]:
        sql = "SELECT id, recording, iif(artist = '', album_artist, artist), title, album, duration FROM listed_songs"
        return map(NamedSong._make, self._db.stream(sql))

    def known(self, recording: int, brief_seconds: float) -> list[KnownListen]:
        """Oldest first."""
        sql = """SELECT started_at, source, heard < ? AND NOT full_play FROM listens
            WHERE song_id IN (SELECT id FROM songs WHERE recording = ?) ORDER BY 1"""
        return list(map(KnownListen._make, self._db.rows(sql, [brief_seconds, recording])))

    def add(self, listens: Iterable[tuple[Listen, int | None]]) -> None:
        """Each with the id of its import. They are My mix's, as all listening outside a station is."""
        sql = f"""INSERT INTO listens (station_id, song_id, started_at, ending, heard, duration, label, full_play,
            source, import_id) VALUES ({MY_MIX_ID}, ?, ?, ?, ?, ?, ?, ?, ?, ?)"""
        rows = (
            (
                each.song_id, each.started_at, each.ending, each.heard, each.duration, each.label,
                is_full_play(each.heard, each.duration), each.source, import_id,
            )
            for each, import_id in listens
        )  # fmt: skip
        with self._db.transaction() as connection:
            # They come in order of time, and so touch the pages of the songs at random.
            (usual,) = connection.execute("PRAGMA cache_size").fetchone()
            connection.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
            connection.executemany(sql, rows)
            connection.execute(f"PRAGMA cache_size = {usual}")
            self._db.announce(Topic.HISTORY)

    def keep_waiting(self, track: LoggedTrack, listens: Sequence[LoggedListen], import_id: int | None) -> int:
        """Returns how many were not waiting already."""
        with self._db.transaction() as connection:
            connection.execute("INSERT OR IGNORE INTO waiting_tracks VALUES (NULL, ?, ?, ?, ?, ?)", track)
            (track_id,) = connection.execute(f"SELECT id FROM waiting_tracks WHERE {_IS_TRACK}", track).fetchone()
            rows = ((track_id, listen.at, listen.source, listen.heard, listen.ended, import_id) for listen in listens)
            sql = "INSERT OR IGNORE INTO waiting_listens VALUES (?, ?, ?, ?, ?, ?)"
            return connection.executemany(sql, rows).rowcount

    def waiting_tracks(self) -> dict[LoggedTrack, int]:
        """With their ids."""
        return {LoggedTrack(*facts): id_ for id_, *facts in self._db.rows("SELECT * FROM waiting_tracks")}

    def waiting(self, tracks: dict[LoggedTrack, int]) -> list[tuple[LoggedListen, int | None]]:
        """Each with the id of its import."""
        by_id = {id_: track for track, id_ in tracks.items()}
        rows = self._db.rows(f"SELECT * FROM waiting_listens WHERE track_id {AMONG}", [json.dumps(list(by_id))])
        return [(LoggedListen(by_id[id_], *facts), import_id) for id_, *facts, import_id in rows]

    def stop_waiting(self, track_ids: Iterable[int]) -> None:
        self._db.write(Topic.HISTORY, f"DELETE FROM waiting_tracks WHERE id {AMONG}", [json.dumps(list(track_ids))])
