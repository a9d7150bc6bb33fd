"""Adding the listens of other players' logs to the history, each only once. Those of songs that are not here wait."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from playlistgen.app.recordings.log_matching import match_logged
from playlistgen.domain import (
    Ending,
    InputError,
    Label,
    Listen,
    ListenSource,
    LoggedListen,
    LoggedTrack,
    Topic,
    counted,
    is_full_play,
)
from playlistgen.store import HistoryRow, ImportRow, KnownListen, NamedSong, Store

LOG = "log"  # the source of such imports, which are no library
_BRIEF_SECONDS = 30  # under this a listen is a skip, unless the log says why it ended
_SAME_MOMENT_SECONDS = 1.5
_ROUNDING_SECONDS = 61  # some exports give only the minute
FIRST_TIME = 1_009_843_200  # 2002, before which nothing kept such a log. A player whose clock is not set says 1970
_TIME_ZONE_SECONDS = 86_400
_MATCHED = "logs matched"  # the setting: the revision of the tags that the waiting listens were last compared with

# The listens of one file, with the id of their import.
Batch = tuple[Sequence[LoggedListen], int | None]


@dataclass
class ImportedLog:
    player: str
    import_id: int | None = None  # None if it held nothing new
    added: int = 0
    waiting: int = 0
    known: int = 0
    undated: int = 0

    def __str__(self) -> str:
        sentences = [f"From {self.player}: {counted(self.added, 'listen')} added."]
        if self.waiting:
            sentences.append(f"Kept until you add their songs: {self.waiting:,}.")
        if self.known:
            sentences.append(f"Here already: {self.known:,}.")
        if self.undated:
            sentences.append(f"Left out for want of a title or a believable date: {self.undated:,}.")
        return " ".join(sentences)


def _as_listen(logged: LoggedListen, song: NamedSong) -> Listen:
    is_brief = logged.heard < _BRIEF_SECONDS
    heard = logged.heard
    # Spotify also calls a song done when only its last seconds were heard, after a pause.
    if logged.ended == "played" and not 0 < heard < _BRIEF_SECONDS:
        heard = max(heard, song.duration)
    ending, label = Ending.STOPPED, None
    if is_full_play(heard, song.duration) and not (is_brief and logged.ended == "skipped"):
        ending, label = Ending.FINISHED, Label.PLAYED
    elif logged.ended == "skipped" or (logged.ended == "unknown" and is_brief):
        ending, label = Ending.NEXT, Label.SKIPPED
    return Listen(0, song.id, logged.at, ending, heard, song.duration, label, 0, source=logged.source)


def _known(listen: Listen) -> KnownListen:
    is_brief = listen.heard < _BRIEF_SECONDS and listen.label is not Label.PLAYED
    return KnownListen(listen.started_at, listen.source, is_brief)


def _not_among(listens: Sequence[Listen], known: Sequence[KnownListen]) -> list[Listen]:
    """Both are of one recording, oldest first. Each known listen accounts for at most one.

    One service stamps a song's start and another its end, so their times may differ by its length.
    """
    times = [each.at for each in known]
    taken: set[int] = set()

    def is_known(listen: Listen, exactly: bool) -> bool:
        own = _known(listen)
        reach = _SAME_MOMENT_SECONDS if exactly else listen.duration + _ROUNDING_SECONDS
        for place in range(bisect_left(times, own.at - reach), bisect_right(times, own.at + reach)):
            other = known[place]
            is_near = other.source != own.source or abs(other.at - own.at) <= _ROUNDING_SECONDS
            if place not in taken and (exactly or (is_near and other.is_brief == own.is_brief)):
                taken.add(place)
                return True
        return False

    inexact = [listen for listen in listens if not is_known(listen, exactly=True)]
    return [listen for listen in inexact if not is_known(listen, exactly=False)]


def _is_echo(logged: LoggedListen, last: Listen) -> bool:
    """A second scrobble of one play, as when two programs sent it."""
    too_soon = logged.at - last.started_at < min(_ROUNDING_SECONDS, last.duration / 2)
    return too_soon and (logged.ended, logged.heard, last.label) == ("played", 0, Label.PLAYED)


def _add(store: Store, batches: Iterable[Batch], songs: dict[LoggedTrack, NamedSong]) -> int:
    """Those whose songs are given and that are not in the history yet. Returns how many they were."""
    known: dict[int, list[KnownListen]] = {}  # by recording
    new: list[tuple[Listen, int | None]] = []
    for listens, import_id in batches:
        by_recording = defaultdict[int, list[Listen]](list)
        for logged in sorted(listens, key=lambda logged: logged.at):
            if song := songs.get(logged.track):
                own = by_recording[song.recording]
                if not (own and _is_echo(logged, own[-1])):
                    own.append(_as_listen(logged, song))
        for recording, own in by_recording.items():
            if recording not in known:
                known[recording] = store.logs.known(recording, _BRIEF_SECONDS)
            fresh = _not_among(own, known[recording])
            known[recording] = sorted([*known[recording], *map(_known, fresh)])
            new += [(listen, import_id) for listen in fresh]
    store.logs.add(sorted(new, key=lambda pair: pair[0].started_at))
    return len(new)


def without_echoes(store: Store, rows: Sequence[HistoryRow]) -> list[HistoryRow]:
    """The rows of a backup, less the listens that another player's log has brought here, or had brought there."""
    recordings = store.recordings.of({row.song_id for row in rows})
    by_recording = defaultdict(list)
    for place, row in sorted(enumerate(rows), key=lambda pair: pair[1].at):
        if row.is_listen and not row.judged_at:
            label = Label(row.label) if row.label else None
            listen = Listen(place, row.song_id, row.at, None, row.heard, row.duration, label, 0, source=row.source)
            by_recording[recordings[row.song_id]].append(listen)
    echoes = set[int]()
    for recording, listens in by_recording.items():
        known = store.logs.known(recording, _BRIEF_SECONDS)
        if {each.source for each in (*known, *map(_known, listens))} - {"", *ListenSource}:
            same = {each.at for each in known}  # `merge` knows these itself
            echoes |= {each.id for each in listens if each.started_at not in same}
            echoes -= {each.id for each in _not_among(listens, known)}
    return [row for place, row in enumerate(rows) if place not in echoes]


def keep_waiting(store: Store, listens: Iterable[LoggedListen], import_id: int | None = None) -> int:
    """Returns how many were not waiting already."""
    by_track = defaultdict(list)
    for listen in listens:
        by_track[listen.track].append(listen)
    store.settings.set(_MATCHED, None)
    return sum(store.logs.keep_waiting(track, own, import_id) for track, own in by_track.items())


def add_logs(
    store: Store, files: Sequence[Sequence[LoggedListen]], on_progress: Callable[[str], None], is_import: bool = True
) -> ImportedLog:
    """All of it is stored, or none. An import is one step of undo, and a device's listens are like those heard here."""
    latest = store.now() + _TIME_ZONE_SECONDS
    dated = [
        [each for each in listens if FIRST_TIME <= each.at <= latest and (each.track.title or each.track.path)]
        for listens in files
    ]
    total = sum(map(len, dated))
    if not total:
        forms = "2024-01-31 20:15, 31 Jan 2024 20:15 or Unix seconds, from 2002 until today"
        raise InputError(f"Nothing was imported: no listen has both a title and a date. Dates are like {forms}.")
    sources = Counter(each.source for listens in dated for each in listens)
    result = ImportedLog(", ".join(sources), undated=sum(map(len, files)) - total)
    dated = [list(dict.fromkeys(listens)) for listens in dated]  # Spotify writes some rows twice
    on_progress(f"Finding the songs of {counted(total, 'listen')}…")
    adopt_waiting(store)
    songs = match_logged(store, {each.track for listens in dated for each in listens})
    on_progress(f"Storing {counted(total, 'listen')}…")
    with store.transaction():
        import_id = store.imports.add(ImportRow(0, LOG, result.player, [], "", ""), []) if is_import else None
        result.added = _add(store, [(listens, import_id) for listens in dated], songs)
        unmatched = (each for listens in dated for each in listens if each.track not in songs)
        result.waiting = keep_waiting(store, unmatched, import_id)
        if result.added or result.waiting:
            result.import_id = import_id
        elif import_id:
            store.imports.remove(import_id)
    result.known = total - result.added - result.waiting
    return result


def adopt_waiting(store: Store) -> None:
    """Adds the waiting listens whose songs have come. It does nothing unless tags have changed since it last ran."""
    revision = store.revisions()[Topic.TAGS]
    if store.settings.get(_MATCHED) == revision or not (tracks := store.logs.waiting_tracks()):
        return
    songs = match_logged(store, tracks)
    with store.transaction():
        found = {track: id_ for track, id_ in store.logs.waiting_tracks().items() if track in songs}
        # Spotify's two exports are told apart by the album, which only one of them gives.
        files = defaultdict(list)
        for listen, import_id in store.logs.waiting(found):
            files[import_id, listen.source, bool(listen.track.album)].append(listen)
        _add(store, [(listens, import_id) for (import_id, *_), listens in sorted(files.items(), key=_age)], songs)
        store.logs.stop_waiting(found.values())
        store.settings.set(_MATCHED, revision)


def _age(file: tuple[tuple[int | None, str, bool], object]) -> int:
    """The earliest import keeps a listen that several hold, since it is the last to be undone."""
    return file[0][0] or 0
