"""What the listener has said about which songs belong together."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from playlistgen.domain.facets import FacetWeights

TOP = 0  # the parent of the highest shelves, and where a song is that is not filed


@dataclass(frozen=True)
class Judgement:
    """Songs that were put in a group together. On the map it is a pin, and the group is a cell."""

    song_ids: Sequence[int]
    target: int  # the group's number
    companions: Sequence[int]  # the songs that they were put with
    away_from: Sequence[int] = ()  # for "doesn't belong here": the only groups that it speaks against
    held: Sequence[int] = ()  # companions that stay in the group although it was laid out or scaled again
    apart_from: int = 0  # the id of the newest shelf in use then; its songs are suggested only for later ones
    number: int = field(default=0, compare=False)  # rises with each new judgement; 0 until it is stored


@dataclass(frozen=True)
class SimilarityState:
    """The judgements, oldest first, and the weights learned from them. A facet without weights counts 1."""

    judgements: Sequence[Judgement] = ()
    weights: FacetWeights = field(default_factory=dict)
    start: FacetWeights = field(default_factory=dict)  # what the weights change from: even, or the last rebuild's
