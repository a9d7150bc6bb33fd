"""What playing a song needs beyond its file: its gains, and where it was left."""

from typing import NamedTuple

from playlistgen.domain import Topic
from playlistgen.store.database import Database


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
            SELECT total(loudness * duration) / total(duration) FROM songs WHERE loudness IS NOT NULL
            AND own.album_key != '' AND album_key = own.album_key AND folder_key = own.folder_key
        ) FROM songs AS own WHERE id = ?"""
        return next(map(Gains._make, self._db.rows(sql, [song_id])), Gains())

    def bookmark(self, song_id: int) -> float:
        return float(sum(self._db.column("SELECT position FROM bookmarks WHERE song_id = ?", [song_id])))

    def bookmarks(self) -> dict[int, float]:
        return dict(self._db.rows("SELECT song_id, position FROM bookmarks WHERE position > 0"))

    def set_bookmark(self, song_id: int, position: float) -> None:
        self._db.write(
            Topic.BOOKMARKS, "REPLACE INTO bookmarks SELECT id, ? FROM songs WHERE id = ?", [position, song_id]
        )
