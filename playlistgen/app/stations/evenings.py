"""Forgetting an evening: one sitting, on whichever stations."""

from dataclasses import dataclass
from datetime import datetime

from playlistgen.app.library.library import Library
from playlistgen.domain import BREAK_SECONDS, ChangeKind, InputError, counted

_REACH_SECONDS = 7 * 86_400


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
        around = around or store.history.last_heard_at()
        if around is None:
            raise InputError("There is no listening to forget.")
        rows = store.history.between(around - _REACH_SECONDS, around + _REACH_SECONDS)
        began = ended = heard_until = around
        for row in reversed(rows):
            if row.at < began <= row.at + row.heard + BREAK_SECONDS:
                began = row.at
        for row in rows:
            if around <= row.at <= heard_until + BREAK_SECONDS:
                ended = row.at
                heard_until = row.at + row.heard
        taken = store.history.take_out(began, ended)
        store.journal.add(ChangeKind.EVENING, f"forgetting {counted(len(taken), 'song')} that you heard", taken)
    return Evening(began, ended, len(taken))
