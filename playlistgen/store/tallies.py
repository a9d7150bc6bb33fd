"""What each song's row says of its whole recording: its stars and counts, and which of its copies are listed.

Triggers note the songs whose facts change, and `settle` runs before every commit.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from playlistgen.domain import PastUse
from playlistgen.store.database import AMONG, IS_PLAY, IS_SKIP, Database

_RECORDINGS_AT_ONCE = 5000
_SCROBBLED = "listens.source IN ('Last.fm', 'ListenBrainz')"


class _Tally(NamedTuple):
    shown_as: int | None
    rating: int | None
    loved: int
    liked: bool
    plays: int
    skips: int
    earlier_plays: int
    earlier_skips: int
    added: float | None
    played: float | None


class _Copy(NamedTuple):
    id: int
    online: bool
    hidden: bool
    album: str
    tag_rating: int | None
    tag_plays: int
    listed_at: float | None
    stored: _Tally


class _Imported(NamedTuple):
    import_id: int
    source: str
    lineage: str
    use: PastUse


def _stand_ins(copies: Sequence[_Copy]) -> dict[str, int]:
    """For each of their albums, the copy that is listed for those whose files are away, or 0.

    One that is here comes first, then one on that album, and then the newest.
    """
    listable = [copy for copy in copies if not copy.hidden]
    best = sorted([copy for copy in listable if copy.online] or listable)
    return {copy.album: best[-1].id if best else 0 for copy in copies} | {copy.album: copy.id for copy in best}


def _count_once(rows: Sequence[_Imported]) -> tuple[int, int]:
    """Plays and skips. Counts that share a past are one count at two moments, so the greater holds."""
    libraries: list[tuple[set[object], int, int]] = []  # each with the signs of its past
    for _, own in groupby(sorted(rows, key=attrgetter("source")), attrgetter("source")):
        items: dict[object, _Imported] = {}
        for place, row in enumerate(sorted(own, key=lambda row: row.use.plays)):
            items[row.use.played or place] = row
        uses = [row.use for row in items.values()]
        signs: set[object] = {row.lineage for row in items.values()}
        signs |= {("played", use.played) for use in uses if use.played}
        signs |= {("added", use.added) for use in uses if use.added}
        plays = sum(use.plays for use in uses)
        skips = sum(use.skips for use in uses)
        for kin in [library for library in libraries if library[0] & signs]:
            libraries.remove(kin)
            signs, plays, skips = signs | kin[0], max(plays, kin[1]), max(skips, kin[2])
        libraries.append((signs, plays, skips))
    return sum(library[1] for library in libraries), sum(library[2] for library in libraries)


def _latest_word(rows: Sequence[_Imported], name: str) -> Any:
    """Of what the libraries say now, what was changed last. An import that repeats itself says nothing new."""
    said: dict[str, Any] = {}
    for (_, source), own in groupby(rows, attrgetter("import_id", "source")):
        value = max((getattr(row.use, name) for row in own if getattr(row.use, name)), default=None)
        if value != said.get(source):
            said.pop(source, None)
            said[source] = value
    return next(filter(None, reversed(said.values())), None)


def _past_use(rows: Sequence[_Imported]) -> PastUse:
    """From the rows of every import, oldest first."""
    latest = {row.source: row.import_id for row in rows}
    in_force = [row for row in rows if row.import_id == latest[row.source]]
    return PastUse(
        _latest_word(rows, "rating"),
        _latest_word(rows, "loved") or 0,
        *_count_once(in_force),
        min(filter(None, (row.use.added for row in in_force)), default=None),
        max(filter(None, (row.use.played for row in in_force)), default=None),
    )


class _Facts:
    """Of some recordings."""

    def __init__(self, database: Database, recordings: Sequence[int]) -> None:
        def read(columns: str, table: str, rest: str = "") -> dict[int, list[Any]]:
            sql = f"SELECT recording, {columns} FROM songs CROSS JOIN {table} WHERE recording {AMONG} {rest}"
            found = defaultdict(list)
            for recording, *values in database.rows(sql, [json.dumps(recordings)]):
                found[recording].append(values)
            return found

        own = "ON song_id = songs.id"
        facts = "songs.id, online, hidden, album_key, tag_rating, tag_plays, listed_at"
        self._copies = read(f"{facts}, {', '.join(_Tally._fields)}", "files ON files.id = file_id", "ORDER BY 2 DESC")
        self._ratings = read("given_at, song_id, stars", f"ratings {own}")
        self._unloved = read("song_id", f"unloved {own}")
        self._listens = read(
            f"sum({IS_PLAY}), total({IS_SKIP}), max(iif({IS_PLAY}, started_at, NULL)), sum({IS_PLAY} AND {_SCROBBLED})",
            f"listens {own}",
            "GROUP BY 1",
        )
        self._verdicts = read(
            "label",
            f"verdicts {own}",
            "AND (label = 'disliked' OR label = 'liked' AND occasion != 'marked') ORDER BY given_at, verdicts.id",
        )
        self._imported = read(
            f"import_id, source, lineage, imported.{', imported.'.join(PastUse._fields)}",
            f"imported {own} JOIN imports ON imports.id = import_id",
            "ORDER BY import_id",
        )

    def changes(self) -> Iterable[tuple[_Copy, _Tally]]:
        for recording, rows in self._copies.items():
            copies = [_Copy._make((*row[:7], _Tally(*row[7:]))) for row in rows]
            yield from (pair for pair in self._tallies(recording, copies) if pair[0].stored != pair[1])

    def _tallies(self, recording: int, copies: Sequence[_Copy]) -> Iterable[tuple[_Copy, _Tally]]:
        imported = [_Imported(id_, source, kin, PastUse(*use)) for id_, source, kin, *use in self._imported[recording]]
        past = _past_use(imported) if imported else PastUse()
        loved = min(past.loved, 0) if self._unloved[recording] else past.loved
        liked = self._verdicts[recording][-1] == ["liked"] if self._verdicts[recording] else loved > 0
        plays, skips, played, scrobbled = next(iter(self._listens[recording]), (0, 0, None, 0))
        # A player that counts in its library often writes the same count into the tags, and scrobbles it.
        earlier_plays = max(0, max(past.plays, *(copy.tag_plays for copy in copies)) - scrobbled)
        counts = (earlier_plays + plays, past.skips + int(skips), earlier_plays, past.skips)
        added = past.added or min((copy.listed_at for copy in copies if copy.listed_at is not None), default=None)
        played = max((time for time in (played, past.played) if time is not None), default=None)
        tag_rating = next((copy.tag_rating for copy in copies if copy.tag_rating), None)
        stand_ins = _stand_ins(copies)
        for song in copies:
            is_listed = (song.online and not song.hidden) or stand_ins[song.album] == song.id
            given = [(at, id_ == song.id, id_, stars) for at, id_, stars in self._ratings[recording]]
            rating = max(given)[-1] if given else past.rating or song.tag_rating or tag_rating
            yield (
                song,
                _Tally(
                    None if is_listed else stand_ins[song.album], rating or None, loved, liked, *counts, added, played
                ),
            )


def settle(database: Database) -> None:
    recordings = database.column("SELECT DISTINCT recording FROM unsettled CROSS JOIN songs ON id = song_id")
    database.rows("DELETE FROM unsettled WHERE 1")
    sql = f"UPDATE songs SET {', '.join(f'{name} = ?' for name in _Tally._fields)} WHERE id = ?"
    others_listed = False
    for first in range(0, len(recordings), _RECORDINGS_AT_ONCE):
        for song, tally in _Facts(database, recordings[first : first + _RECORDINGS_AT_ONCE]).changes():
            database.rows(sql, [*tally, song.id])
            others_listed |= tally.shown_as != song.stored.shown_as
    if others_listed:
        database.announce_other_songs()
