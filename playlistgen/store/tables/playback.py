"""What playing a song needs beyond its file: its gains, and where it was left."""

from typing import NamedTuple

from playlistgen.domain import Topic
from playlistgen.store.database import AMONG_COPIES, Database


class Gains(NamedTuple):
    track_gain: float | None = None
    track_peak: float | None = None
    album_gain: float | None = None
    album_peak: float | None = None
    album_loudness: float | None = None


class Playback:
    def __init__(self, database: Database) -> None:
        self._db = database

    def levels(self, song_id: int) -> Gains:
        sql = """SELECT track_gain, track_peak, album_gain, album_peak, (
            SELECT total(loudness * duration) / total(duration) FROM listed_songs WHERE loudness IS NOT NULL
            AND own.album_key != '' AND album_key = own.album_key AND folder_key = own.folder_key
        ) FROM songs AS own WHERE id = ?"""
        return next(map(Gains._make, self._db.rows(sql, [song_id])), Gains())

    def bookmark(self, song_id: int) -> float:
        sql = f"""SELECT position FROM bookmarks WHERE song_id {AMONG_COPIES}
            AND position < (SELECT duration FROM songs WHERE id = ?2)
            ORDER BY song_id = ?2 DESC, song_id DESC LIMIT 1"""
        return float(sum(self._db.column(sql, [f"[{song_id}]", song_id])))

    def bookmarks(self) -> dict[int, float]:
        return dict(self._db.rows("SELECT song_id, position FROM bookmarks WHERE position > 0"))

    def set_bookmark(self, song_id: int, position: float) -> None:
        with self._db.transaction():
            self._db.write(Topic.BOOKMARKS, f"DELETE FROM bookmarks WHERE song_id {AMONG_COPIES}", [f"[{song_id}]"])
            self._db.rows("INSERT INTO bookmarks SELECT id, ? FROM songs WHERE id = ?", [position, song_id])
