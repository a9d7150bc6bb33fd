"""Reading a large XML file piece by piece, without expanding entities."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree
from xml.parsers import expat

from playlistgen.domain import InputError, shown_path

LARGEST_BYTES = 2**30
_LONGEST_PROLOGUE = 2**16


class _RootFoundError(Exception):
    pass


def root_element(path: Path) -> str:
    """Its name, or nothing if the file is not XML. Entities can only be declared before it, and are refused here."""

    def refuse(*_: object) -> None:
        raise InputError(f"{shown_path(path)} cannot be imported: it declares XML entities, which no player writes.")

    def found(name: str, _: object) -> None:
        raise _RootFoundError(name)

    parser = expat.ParserCreate()
    parser.EntityDeclHandler = refuse
    parser.StartElementHandler = found
    with path.open("rb") as file:
        try:
            parser.Parse(file.read(_LONGEST_PROLOGUE))
        except _RootFoundError as root:
            return str(root)
        except InputError:
            raise
        except (expat.ExpatError, ValueError, LookupError):
            pass
    return ""


def elements(path: Path, root: str, name: str) -> Iterator[ElementTree.Element]:
    """Those with this name, each as it ends. Clear them to keep the memory small."""
    if path.stat().st_size > LARGEST_BYTES:
        raise InputError(f"{shown_path(path)} is larger than a library can be ({LARGEST_BYTES // 2**20:,} MB).")
    if root_element(path) != root:
        raise InputError(f"{shown_path(path)} is damaged: it does not begin as it should.")
    try:
        with path.open("rb") as file:
            yield from (element for _, element in ElementTree.iterparse(file) if element.tag == name)
    except ElementTree.ParseError as error:
        raise InputError(f"{shown_path(path)} is damaged or cut short ({error}).") from error


def number_in(text: str | None) -> float:
    with suppress(ValueError):
        return float(text or 0) if abs(float(text or 0)) < 1e18 else 0.0
    return 0.0
