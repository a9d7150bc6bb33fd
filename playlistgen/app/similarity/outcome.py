"""What a judgement taught, in a listener's words."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from playlistgen.app.catalog import Catalog
from playlistgen.domain import counted

_NOTICEABLE = 0.03
# By how much a facet's weight must exceed its usual one to be called the way the listener sorts.
_CLEAR_RISE = 0.8
_CLEAR_LEAD = 1.5  # as a multiple of the next facet's rise
_IN_WORDS = {
    "Texture": "instruments and voices",
    "Movement": "how quickly the sound changes",
    "Grit": "clean or noisy sound",
    "Space": "stereo width",
    "Voice": "who sings",
}


@dataclass(frozen=True)
class Outcome:
    """What a change did to the rest of the collection."""

    followed: int  # other songs that changed cell or, if songs were filed, that joined them
    weight_changes: dict[str, float]
    explained: bool = True
    followers: Sequence[int] = ()  # their ids
    shelf: str = ""  # the name of the one that they followed to
    sorts_by: Sequence[str] = ()  # facets

    def __str__(self) -> str:
        whither = f"followed to {self.shelf}" if self.shelf else "moved too"
        others = f"{counted(self.followed, 'song')} {whither}." if self.followed else ""
        return " ".join(filter(None, [self._lesson(), others]))

    def _lesson(self) -> str:
        if not self.explained:
            return "It stays, and draws the songs most like it."
        if self.sorts_by:
            return sorting_in_words(self.sorts_by)
        facet = max(self.weight_changes, key=self.weight_changes.__getitem__, default="")
        return f"{facet} matters more now." if self.weight_changes.get(facet, 0) > _NOTICEABLE else ""


def sorting_in_words(facets: Sequence[str]) -> str:
    return f"You seem to sort by {' and by '.join(_IN_WORDS.get(facet, facet.lower()) for facet in facets)}."


def weight_changes(before: Catalog, after: Catalog) -> dict[str, float]:
    return {name: weight - before.facet_weights.get(name, 1) for name, weight in after.facet_weights.items()}


def sorts_by(catalog: Catalog) -> list[str]:
    """The facet or the two that the listener has raised clearly more than the rest, if there are such."""
    rises = {name: weight - catalog.usual_weights[name] for name, weight in catalog.facet_weights.items()}
    ranked = sorted(rises, key=rises.__getitem__, reverse=True)
    for count, (last, following) in enumerate(pairwise(ranked[:3]), 1):
        if rises[last] >= max(_CLEAR_RISE, _CLEAR_LEAD * rises[following]):
            return ranked[:count]
    return []
