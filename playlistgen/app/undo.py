"""Undoing the changes in the journal. Each function returns what to tell the listener."""

import msgspec

from playlistgen.app.library.corrections import set_corrections
from playlistgen.app.library.library import Library
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.app.recordings.joining import change_links
from playlistgen.app.recordings.logs import LOG
from playlistgen.domain import ChangeKind, InputError, Link
from playlistgen.store import Change, HistoryRow, Rating

_NOTHING_TO_UNDO = {
    ChangeKind.PLAYLIST: "There is no change to a playlist to undo.",
    ChangeKind.IMPORT: "There is no import to undo.",
    ChangeKind.EVENING: "No forgotten listening is left to bring back.",
}


def _take_back(library: Library, change: Change) -> str:
    """Returns any remark."""
    store = library.store
    before = change.before
    match change.kind:
        case ChangeKind.MAP:
            if store.similarity.in_force() != change.subject:
                raise InputError("Later changes build on that one. Undo takes them back in turn.")
            store.similarity.undo()
            return ""  # it stays in the journal, for redo
        case ChangeKind.IMPORT:
            logs = [row.id for row in store.imports.all() if row.source == LOG]
            if change.subject in logs[:-1]:  # a later one left out what this one held
                raise InputError("A later import of listens builds on that one. Undo takes them back in turn.")
            from playlistgen.app.playlists.moving_in import take_back_import  # not needed at launch

            return take_back_import(library, change.subject)
        case ChangeKind.PLAYLIST:
            Playlist(library, change.subject).take_back(change)
        case ChangeKind.EVENING:
            store.history.put_back([HistoryRow(*row) for row in before])
        case ChangeKind.STARS:
            store.ratings.replace(*msgspec.convert(before, tuple[list[int], list[Rating]]))
        case ChangeKind.RESTS:
            store.steering.set_rests(dict(before))
        case ChangeKind.TAGS:
            set_corrections(library, dict(before))
        case ChangeKind.LINKS:
            change_links(store, *msgspec.convert(before, tuple[list[Link], list[Link]]))
    store.journal.remove_one(change.id)
    return ""


def undo_change(library: Library, change_id: int) -> str:
    with library.batch():
        if not (change := library.store.journal.get(change_id)):
            raise InputError("That change can no longer be undone.")
        return f"Undid {change.summary}. {_take_back(library, change)}".strip()


def undo_latest(library: Library, kind: ChangeKind | None = None, subject: int | None = None, since: int = 0) -> str:
    """Of any kind, or of one; and with an id of at least `since`."""
    with library.batch():
        for change in library.store.journal.changes(kind, subject, since, most=1):
            return undo_change(library, change.id)
    raise InputError(_NOTHING_TO_UNDO.get(kind or ChangeKind.MAP, "There is nothing to undo."))


def redo(library: Library) -> str:
    """Only changes to the map and the shelves can be redone."""
    with library.batch():
        if not library.store.similarity.redo():
            raise InputError("There is nothing to redo.")
        (change,) = library.store.journal.changes(ChangeKind.MAP, most=1)
    return f"Redid {change.summary}."


def last_change_id(library: Library) -> int:
    return library.store.journal.last_id()


def last_import_id(library: Library) -> int:
    """Of the change, or 0."""
    return max((change.id for change in library.store.journal.changes(ChangeKind.IMPORT, most=1)), default=0)
