"""Reading a large XML file piece by piece, whatever bytes a tag has put into it, and without expanding entities."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias
from xml.parsers import expat

from playlistgen.domain import InputError, shown_path

if TYPE_CHECKING:
    from lxml.etree import _Element

Element: TypeAlias = "_Element"

LARGEST_BYTES = 2**30
_LONGEST_PROLOGUE = 2**16


class _RootFoundError(Exception):
    pass


def _prologue(path: Path) -> tuple[str, str]:
    """The name of the root, or nothing if the file is not XML, and the encoding that it declares."""
    encodings = ["utf-8"]

    def refuse(*_: object) -> None:
        raise InputError(f"{shown_path(path)} cannot be imported: it declares XML entities, which no player writes.")

    def found(name: str, _: object) -> None:
        raise _RootFoundError(name)

    parser = expat.ParserCreate()
    parser.XmlDeclHandler = lambda _, encoding, __: encodings.append(encoding or "utf-8")
    parser.EntityDeclHandler = refuse  # they can only be declared before the root
    parser.StartElementHandler = found
    with path.open("rb") as file:
        try:
            parser.Parse(file.read(_LONGEST_PROLOGUE))
        except _RootFoundError as root:
            return str(root), encodings[-1]
        except InputError:
            raise
        except (expat.ExpatError, ValueError, LookupError):
            pass
    return "", ""


def root_element(path: Path) -> str:
    return _prologue(path)[0]


def elements(path: Path, root: str, name: str) -> Iterator[Element]:
    """Those with this name, each as it ends. Clear them to keep the memory small."""
    from lxml import etree  # slow to import

    if (size := path.stat().st_size) > LARGEST_BYTES:
        raise InputError(f"{shown_path(path)} is larger than a library can be ({LARGEST_BYTES // 2**20:,} MB).")
    found_root, encoding = _prologue(path)
    if found_root != root:
        raise InputError(f"{shown_path(path)} is damaged: it does not begin as it should.")
    with path.open("rb") as file:
        file.seek(max(0, size - _LONGEST_PROLOGUE))
        if not re.search(f"</{root}|<{root}[^<>]*/>".encode(), file.read().replace(b"\0", b"")):
            raise InputError(f"{shown_path(path)} is damaged or cut short: it does not end as it should.")
        file.seek(0)
        # As HTML, because once the XML parser has recovered from a fault it drops every "&amp;".
        events = etree.iterparse(file, tag=name, html=True, encoding=encoding, remove_comments=True, remove_pis=True)
        yield from (element for _, element in events)
        if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in events.error_log):
            raise InputError(f"{shown_path(path)} is nested deeper, or holds a longer text, than a library can.")


def number_in(text: str | None) -> float:
    with suppress(ValueError):
        return float(text or 0) if abs(float(text or 0)) < 1e18 else 0.0
    return 0.0
