"""Correcting tags in the library. Music files are never written."""

from collections.abc import Callable, Mapping, Sequence

from playlistgen.app.catalog import save_tag_vectors
from playlistgen.app.library.library import Library
from playlistgen.domain import CORRECTABLE, InputError, one_line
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
    """In place of those that the songs have."""
    with library.batch():
        for song_id, values in corrections.items():
            save_tag_vectors(library.store, library.store.tags.set_corrections(song_id, values))


def correct_tags(library: Library, song_ids: Sequence[int], typed: Mapping[str, str]) -> Callable[[], None]:
    """Returns a function that undoes it."""
    changes = {name: checked_correction(name, text) for name, text in typed.items()}
    with library.batch():
        before = _values(library, song_ids)
        set_corrections(library, {id_: {**values, **changes} for id_, values in before.items()})
    return lambda: set_corrections(library, before)


def take_back_corrections(library: Library, song_ids: Sequence[int]) -> Callable[[], None]:
    """The songs show their files' tags again. Returns a function that undoes it."""
    with library.batch():
        before = {id_: values for id_, values in _values(library, song_ids).items() if values}
        set_corrections(library, {id_: {} for id_ in before})
    return lambda: set_corrections(library, before)
