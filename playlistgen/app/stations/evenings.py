"""Forgetting an evening: a stretch of listening, on any stations, with no long break in it."""

from dataclasses import dataclass
from datetime import datetime

from playlistgen.app.library import Library
from playlistgen.domain import InputError, counted

BREAK_SECONDS = 2 * 3600
_REACH_SECONDS = 7 * 86_400
_SETTING = "forgotten evenings"
UNDO_STEPS = 20


@dataclass(frozen=True)
class Evening:
    began: float
    ended: float
    listens: int

    def __str__(self) -> str:
        began = datetime.fromtimestamp(self.began)
        ended = datetime.fromtimestamp(self.ended)
        span = f"from {began:%H:%M} on {began.day} {began:%B} to {ended:%H:%M}"
        return f"Forgot {counted(self.listens, 'song')} heard {span}."


def forget_evening(library: Library, around: float | None = None) -> Evening:
    """The latest one, or the one in which a listen began at `around`. Marks made in tuning stay."""
    store = library.store
    with store.transaction():
        if (around := around or store.listens.last_heard_at()) is None:
            raise InputError("There is no listening to forget.")
        times = store.listens.times(around - _REACH_SECONDS, around + _REACH_SECONDS)
        began = ended = around
        for start, end in reversed(times):
            if start < began <= end + BREAK_SECONDS:
                began = start
        reached = around
        for start, end in times:
            if around <= start <= reached + BREAK_SECONDS:
                ended, reached = start, end
        taken = store.listens.take_out(began, ended)
        store.settings.set(_SETTING, [*store.settings.get(_SETTING, []), taken][-UNDO_STEPS:])
    return Evening(began, ended, len(taken))


def remember_again(library: Library) -> None:
    """Undoes the latest `forget_evening`."""
    store = library.store
    with store.transaction():
        if not (taken := store.settings.get(_SETTING)):
            raise InputError("No forgotten listening is left to bring back.")
        store.listens.put_back(taken[-1])
        store.settings.set(_SETTING, taken[:-1])
