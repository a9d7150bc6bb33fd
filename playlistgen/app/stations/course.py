"""The course that the listener has set for this sitting, and the songs that lie on it."""

import math
from collections.abc import Sequence, Set
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from playlistgen.app.catalog.snapshot import Catalog
from playlistgen.domain import Floats, Mask
from playlistgen.learn.sampling import smallest
from playlistgen.learn.similarity.metric import Metric

_FEWEST_SONGS = 12  # a course always leaves so many, if there are
_NEIGHBOURS = 20
_TURNED_FROM_SHARE = 0.55


class Steer(StrEnum):
    CALMER = "calmer"
    LIVELIER = "livelier"
    DIFFERENT = "different"
    STAY = "stay"
    WISH = "wish"

    @property
    def direction(self) -> int:
        """In energy."""
        return {Steer.CALMER: -1, Steer.LIVELIER: 1}.get(self, 0)


@dataclass(frozen=True)
class Nudge:
    """One click. It is stored as JSON, under these names."""

    steer: Steer
    at: float
    song_ids: list[int] = field(default_factory=list)  # to stay with, or to turn or step from
    energy: int = 0  # to reach
    words: str = ""  # of a wish


@dataclass(frozen=True)
class Course:
    """What a sitting's nudges come to."""

    energy: Nudge | None = None
    stay: Nudge | None = None
    turns: tuple[Nudge, ...] = ()  # to something different
    wishes: tuple[Nudge, ...] = ()

    @classmethod
    def of(cls, nudges: Sequence[Nudge], skipped_ids: Set[int]) -> "Course":
        """Skipping the song to stay with ends the stay."""
        course = cls()
        for nudge in nudges:
            if nudge.steer is Steer.STAY:
                course = replace(course, stay=None if skipped_ids & set(nudge.song_ids) else nudge, energy=None)
            elif nudge.steer is Steer.WISH:
                course = replace(course, stay=None, wishes=(*course.wishes, nudge))
            elif nudge.steer is Steer.DIFFERENT:
                course = replace(course, stay=None, turns=(*course.turns, nudge))
            else:
                course = replace(course, stay=None, energy=nudge)
        return course

    @property
    def steers(self) -> frozenset[Steer]:
        """Those that are in force."""
        nudges = [self.stay] if self.stay else [self.energy, *self.turns, *self.wishes]
        return frozenset(nudge.steer for nudge in nudges if nudge)

    @property
    def turned_from(self) -> list[int]:
        return [id_ for nudge in self.turns for id_ in nudge.song_ids]

    def narrowed(self, catalog: Catalog, metric: Metric, songs: Mask, unheard: Mask) -> Mask:
        """Those of `songs` that lie on the course. It gives way as the sitting uses up those that are `unheard`."""

        def within(costs: Floats, limit: float, fewest: int) -> Mask:
            left = costs[songs & unheard]
            return np.asarray(songs & (costs <= left[smallest(left, fewest)].max(initial=limit)))

        def likeness(nudge: Nudge) -> Floats:
            rows = catalog.teachable_rows(nudge.song_ids)
            return metric.kernel_sum(rows, np.ones(len(rows), np.float32))

        if not (songs & unheard).any():
            return songs
        if self.stay:
            return within(-likeness(self.stay), -math.inf, _NEIGHBOURS)
        if self.energy:
            shortfall = self.energy.steer.direction * (self.energy.energy - catalog.energies)
            songs = within(np.where(catalog.energies > 0, shortfall, np.inf).astype(np.float32), 0, _FEWEST_SONGS)
        if self.turns:
            like = likeness(self.turns[-1])
            songs = within(like, float(np.quantile(like[songs], 1 - _TURNED_FROM_SHARE)), 1)
        return songs
