"""The artists in a joint credit."""

import re
from collections.abc import Container

from playlistgen.domain import search_key

_SURE = re.compile(r"(?i)\s*(?:;|[ (\[](?:feat|ft|featuring|vs)\b\.?)\s*")
_DOUBTFUL = re.compile(r"(?i)\s*,\s+|\s+(?:&|and|with|x|/|\+)\s+")


def artists_in(credit: str, known: Container[str]) -> list[str]:
    """ "A & B" is two only if one of them is `known` alone, by its search key. So "Earth, Wind & Fire" stays whole."""
    names = []
    for place, part in enumerate(filter(None, _SURE.split(credit))):
        name = part.rstrip(")]") if place else part
        pieces = _DOUBTFUL.split(name)
        names += pieces if any(search_key(piece) in known for piece in pieces) else [name]
    return list(dict.fromkeys(filter(None, names))) or [credit]
