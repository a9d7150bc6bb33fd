"""Guests: playing without learning, on any station, until the sitting ends."""

from playlistgen.app.library.library import Library
from playlistgen.domain import BREAK_SECONDS, CLOCK_TOLERANCE_SECONDS, Topic

NOTHING_LEARNED = "Guests is on, so nothing is learned."
_VISIT = "guests"  # the setting: when they were last known to be there, and when they will be taken to have left


def guests_present(library: Library) -> bool:
    since, until = library.store.settings.get(_VISIT) or (0, 0)
    return bool(until and since - CLOCK_TOLERANCE_SECONDS <= library.now() <= until)


def set_guests(library: Library, present: bool, song_seconds: float = 0.0) -> None:
    """`song_seconds` is the length of a song that is starting, after which the break would begin."""
    now = library.now()
    library.store.settings.set(_VISIT, [now, now + song_seconds + BREAK_SECONDS] if present else None, Topic.STATIONS)
