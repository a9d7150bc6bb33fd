"""Sums over the listens of a period."""

from typing import Literal

from playlistgen.store.database import ALBUM, IS_PLAY, IS_SKIP, Database

_WITHIN = "started_at >= ? AND started_at < ?"
_LOCAL = "started_at, 'unixepoch', 'localtime'"
_KEYS = {
    "song": "shown",
    "artist": "nullif(artist_key, '')",
    "album": f"iif(album_key = '', NULL, {ALBUM})",
}


class Summaries:
    def __init__(self, database: Database) -> None:
        self._db = database

    def most_played(
        self, kind: Literal["song", "artist", "album"], start: float, end: float, count: int
    ) -> list[tuple[int, int]]:
        """One song's id for each, and the plays."""
        sql = f"""SELECT max(shown), sum(heard_out) FROM
            (SELECT song_id, count(*) AS heard_out FROM listens WHERE {_WITHIN} AND {IS_PLAY} GROUP BY song_id)
            CROSS JOIN songs ON id = song_id WHERE shown AND {_KEYS[kind]} IS NOT NULL
            GROUP BY {_KEYS[kind]} ORDER BY 2 DESC, 1 LIMIT ?"""
        return self._db.rows(sql, [start, end, count])

    def by_hour(self, start: float, end: float) -> dict[int, tuple[int, float]]:
        """Plays and seconds heard."""
        sql = f"""SELECT CAST(strftime('%H', {_LOCAL}) AS INTEGER), total({IS_PLAY}), total(heard)
            FROM listens WHERE {_WITHIN} GROUP BY 1"""
        return {hour: (int(plays), seconds) for hour, plays, seconds in self._db.rows(sql, [start, end])}

    def picks_by_month(self, start: float, end: float) -> list[tuple[str, int, int]]:
        """The month as in "2026-12", how many of the stations' picks were skipped, and how many there were."""
        sql = f"""SELECT strftime('%Y-%m', {_LOCAL}), count(*) FILTER (WHERE {IS_SKIP}), count(*) FROM listens
            WHERE {_WITHIN} AND source IN ('', 'station') AND ({IS_PLAY} OR {IS_SKIP}) GROUP BY 1 ORDER BY 1"""
        return self._db.rows(sql, [start, end])
