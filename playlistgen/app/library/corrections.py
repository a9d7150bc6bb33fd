"""Correcting tags in the library. Music files are never written."""

from collections.abc import Mapping, Sequence

from playlistgen.app.catalog.tag_vectors import save_tag_vectors
from playlistgen.app.library.library import Library
from playlistgen.app.recordings.logs import adopt_waiting
from playlistgen.domain import CORRECTABLE, ChangeKind, InputError, counted, one_line
from playlistgen.files.text import LONGEST_TAG
from playlistgen.store import Correction, TagValue

_NUMBERS = ("year", "disc", "track")

Corrections = Mapping[int, Mapping[str, TagValue]]


def checked_correction(name: str, typed: str) -> TagValue:
    if name not in CORRECTABLE:
        raise InputError(f"“{name}” cannot be corrected. These can: {', '.join(CORRECTABLE)}.")
    text = one_line(typed)
    if name in _NUMBERS:
        if text and not (text.isdecimal() and len(text) <= 4):
            raise InputError(f"The {name} must be a number of up to four digits, not “{text}”.")
        return int(text or 0) or None
    if len(text) > LONGEST_TAG:
        raise InputError(f"A tag can be at most {LONGEST_TAG} characters long.")
    if name == "title" and not text:
        raise InputError("A song needs a title.")
    return text


def corrections_of(library: Library, song_ids: Sequence[int]) -> dict[int, dict[str, Correction]]:
    return library.store.tags.corrections(song_ids)


def _values(library: Library, song_ids: Sequence[int]) -> Corrections:
    stored = corrections_of(library, song_ids)
    return {id_: {name: each.value for name, each in stored.get(id_, {}).items()} for id_ in song_ids}


def set_corrections(library: Library, corrections: Corrections) -> None:
    """In place of those that the songs have. Songs that have been forgotten are passed over."""
    with library.batch():
        for song in library.store.songs.as_stored(corrections):
            save_tag_vectors(library.store, library.store.tags.set_corrections(song.id, corrections[song.id]))


def _change(library: Library, before: Corrections, after: Corrections) -> None:
    set_corrections(library, after)
    summary = f"changing the tags of {counted(len(before), 'song')}"
    library.store.journal.add(ChangeKind.TAGS, summary, list(before.items()))


def correct_tags(library: Library, song_ids: Sequence[int], typed: Mapping[str, str]) -> None:
    changes = {name: checked_correction(name, text) for name, text in typed.items()}
    with library.batch():
        before = _values(library, song_ids)
        _change(library, before, {id_: {**values, **changes} for id_, values in before.items()})
    if changes.keys() & {"title", "artist"}:
        adopt_waiting(library.store)


def take_back_corrections(library: Library, song_ids: Sequence[int]) -> None:
    """The songs show their files' tags again."""
    with library.batch():
        before = {id_: values for id_, values in _values(library, song_ids).items() if values}
        _change(library, before, {id_: {} for id_ in before})
