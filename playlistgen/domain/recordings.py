"""What songs are known by, and which of them are one recording."""

from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from playlistgen.domain.text import fold

# The correlation of waveforms under which they are not even two mixes of one take.
DIFFERENT_BELOW = 0.6


class Identity(NamedTuple):
    """A song of the library, or one that a backup, a playlist or another player speaks of. Unknown facts are empty."""

    paths: Sequence[str] = ()  # where it has been, the latest first
    titles: Sequence[str] = ()  # as corrected, and as in the file
    artists: Sequence[str] = ()
    album: str = ""
    duration: float = 0.0
    start: float | None = None
    fingerprint: str = ""  # of its file
    # Only songs of the library have the rest.
    id: int = 0
    recording: int = 0
    file_id: int = 0
    present: bool = False
    listed: bool = False
    depth: int = 0  # how many names its path has below its music folder
    tracks: int = 1  # in its file
    file_duration: float = 0.0


class LinkKind(StrEnum):
    SAME = "same"
    DOUBT = "doubt"
    DIFFERENT = "different"
    DIVIDED = "divided"  # between a whole file and the first of the tracks to which its history was passed on


class LinkEvidence(StrEnum):
    """From the weakest to the strongest."""

    TAGS = "tags"  # or any other sign but the sound itself
    AUDIO = "audio"
    LISTENER = "listener"


class Link(NamedTuple):
    song_id: int
    other_id: int
    kind: LinkKind
    evidence: LinkEvidence
    reason: str = ""  # for a doubt

    @property
    def pair(self) -> tuple[int, int]:
        return min(self.song_id, self.other_id), max(self.song_id, self.other_id)


@lru_cache(maxsize=256)
def names_backwards(path: str) -> tuple[str, ...]:
    """Of a path from any system, without case and accents: the file's name less its suffix, its folder, and so on."""
    names = [name for name in reversed(fold(path).replace("\\", "/").split("/")) if name not in ("", ".", "..")]
    return (names[0].rpartition(".")[0] or names[0], *names[1:]) if names else ()


def path_ending(path: str, depth: int = 3) -> str:
    """What paths are looked up by. That of a lesser depth is its beginning."""
    return "".join(f"{name}/" for name in names_backwards(path)[:depth])


def shared_names(path: str, other: str) -> int:
    """How many names two paths have in common, from their ends."""
    pairs = zip(names_backwards(path), names_backwards(other), strict=False)
    return sum(1 for _ in takewhile(lambda names: names[0] == names[1], pairs))
