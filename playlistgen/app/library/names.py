"""Names that listeners give to stations and playlists."""

from collections.abc import Callable

from playlistgen.domain import InputError, one_line

LONGEST_NAME = 200


def clean_name(name: str, kind: str) -> str:
    cleaned = one_line(name)
    if not cleaned:
        raise InputError(f"A {kind} needs a name.")
    if len(cleaned) > LONGEST_NAME:
        raise InputError(f"A {kind}’s name can be at most {LONGEST_NAME} characters long.")
    return cleaned


def free_name(name: str, kind: str, named: Callable[[str], int | None], own_id: int | None = None) -> str:
    """`named` gives the id of the one that has a name."""
    name = clean_name(name, kind)
    if named(name) not in (None, own_id):
        raise InputError(f"There is already a {kind} called “{name}”.")
    return name


def unused_name(wanted: str, taken: Callable[[str], object]) -> str:
    """`wanted`, or it with the first number that makes it free."""
    stem = one_line(wanted)[: LONGEST_NAME - 10].strip() or "Untitled"
    name, number = stem, 1
    while taken(name):
        number += 1
        name = f"{stem} {number}"
    return name
