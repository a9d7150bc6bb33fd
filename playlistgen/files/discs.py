"""What the names of folders, files and albums say: the number of a disc, or nothing of whose album it is."""

import re

_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_DISC = rf"(?<![a-z])(?:cd|dis[ck]|disque|disco)(?:[ _.-]*(\d{{1,3}})(?!\d)|[ _.-]+({'|'.join(_WORDS)})(?![a-z]))"
_IN_NAME = re.compile(_DISC, re.IGNORECASE)
# At the end, with or without brackets. Within brackets the disc may have a title of its own.
_IN_TITLE = re.compile(rf"[ ,:-]*[(\[]?{_DISC}(?: of \d+)?(?:[ :,–-][^()\[\]]*[)\]]|[)\]]?)$", re.IGNORECASE)
_BEFORE_TRACK = re.compile(r"(\d{1,2})[-._]\d\d(?!\d)|(\d)\d\d(?!\d)")

_STOCK_TITLE = re.compile(
    r"(the )?((very )?best( of)?|greatest hits|anthology|collection|essentials?|gold|live|singles|unplugged|demos?"
    r"|b-sides|rarities|remixes|christmas|untitled|unknown( album)?)( vol(\.|ume)?)?( ?\d| i+)?"
)


def is_stock_title(key: str) -> bool:
    """Whether many artists have used it for an album. `key` is a search key."""
    return bool(_STOCK_TITLE.fullmatch(key))


def _number(found: re.Match[str]) -> int:
    return int(found[1]) if found[1] else _WORDS.index(found[2].lower()) + 1


def disc_in_name(name: str) -> int | None:
    """As in "CD1", "Disc Two" or "Live (disk 3) FLAC"."""
    return _number(found) if (found := _IN_NAME.search(name)) else None


def disc_in_file_name(name: str) -> int | None:
    """Also as in "2-05 Title" or "205 Title"."""
    return int(found[1] or found[2]) if (found := _BEFORE_TRACK.match(name)) else disc_in_name(name)


def title_and_disc(album: str) -> tuple[str, int | None]:
    found = _IN_TITLE.search(album)
    return (album[: found.start()], _number(found)) if found and found.start() else (album, None)
