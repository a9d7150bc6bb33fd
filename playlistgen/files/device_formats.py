"""What a device that is given each format can play. docs/devices.md gives the reasons."""

from typing import Literal, NamedTuple

Format = Literal["keep", "mp3", "aac", "opus"]
SMALL_BIT_RATE = 270_000  # as from a shop, and a little more for the tags


class Encoding(NamedTuple):
    bit_rate: int
    plays: dict[str, tuple[str, ...]]  # by the file's ending, the codecs as mediafile calls them


_MP3: dict[str, tuple[str, ...]] = {".mp3": ("mp3",)}
TARGETS = {
    "mp3": Encoding(192_000, _MP3),
    "aac": Encoding(160_000, _MP3 | {".m4a": ("aac",)}),
    "opus": Encoding(128_000, _MP3 | {".m4a": ("aac",), ".ogg": ("ogg", "opus"), ".opus": ("opus",)}),
}


def is_small(format: Format, suffix: str, bit_rate: float) -> bool:
    """Making a smaller MP3 of an MP3 would lose more than it saves."""
    return suffix in TARGETS[format].plays and (bit_rate <= SMALL_BIT_RATE or suffix == f".{format}")
