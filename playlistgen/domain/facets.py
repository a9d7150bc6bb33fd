"""The named parts of a song's vector."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Facet:
    """A named run of values in the descriptor."""

    name: str
    size: int
    meaning: str = ""
