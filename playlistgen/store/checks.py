"""Reading a library's file back whole. SQLite's own check passes rows whose bytes were cut off or overwritten."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from playlistgen.domain import Ending, GroupKind, Label, LinkEvidence, LinkKind, Occasion, Status


def _json(text: str) -> bool:
    json.loads(text)
    return True


def _floats(blob: bytes) -> bool:
    return bool(len(blob) and np.isfinite(np.frombuffer(blob, "<f4")).all())


def _no_zeros(value: str | bytes) -> bool:
    return b"\0" not in value if isinstance(value, bytes) else "\0" not in value


def _one_of(*words: str) -> Callable[[str], bool]:
    return frozenset(words).__contains__


# By the name of the column, in any table and any format. A rule may also fail by raising ValueError.
_RULES: dict[str, Callable[[Any], bool]] = {
    **dict.fromkeys(("json", "options", "facets", "anchors", "pins", "names", "song_ids"), _json),
    **dict.fromkeys(
        ("companions", "away_from", "held", "shelves", "shelved", "rejections", "plots", "file_tags"), _json
    ),
    **dict.fromkeys(("similarity_steps.weights", "similarity_steps.start"), _json),
    **dict.fromkeys(("vector", "mean", "spread"), _floats),
    "prototype": lambda blob: not blob or _floats(blob),
    **dict.fromkeys(("path", "relative", "name", "name_key", "words", "songs.title", "artist", "album"), _no_zeros),
    "status": _one_of(*Status),
    "label": _one_of(*Label),
    "listens.ending": _one_of(*Ending, Occasion.MARKED),  # up to format 5, marks were listens
    "occasion": _one_of(*Occasion),
    "judgements.kind": _one_of(*GroupKind),
    "map_cells.songs": lambda blob: len(blob) % 4 == 0,
    "links.kind": _one_of(*LinkKind),
    "links.evidence": _one_of(*LinkEvidence),
}


def _obeys(rule: Callable[[Any], bool], value: object) -> bool:
    try:
        return value is None or rule(value)
    except ValueError:
        return False


def _damage_in_table(connection: sqlite3.Connection, table: str) -> Iterator[str]:
    columns = [(name, kind.lower()) for _, name, kind, *_ in connection.execute(f"PRAGMA table_info({table})")]
    wrong_type = " OR ".join(f"typeof([{name}]) NOT IN ('{kind}', 'null')" for name, kind in columns)
    if connection.execute(f"SELECT 1 FROM {table} WHERE {wrong_type} LIMIT 1").fetchone():
        yield f"a value in {table} is of the wrong type"
        return
    rules = [_RULES.get(f"{table}.{name}") or _RULES.get(name) for name, _ in columns]
    checked = [(place, rule) for place, rule in enumerate(rules) if rule]
    names = ", ".join(f"[{name}]" for name, _ in columns)
    for row in connection.execute(f"SELECT {names} FROM {table}"):  # which also decodes all its text
        for place, rule in checked:
            if not _obeys(rule, row[place]):
                yield f"a value of {table}.{columns[place][0]} is garbled"


def _damage(connection: sqlite3.Connection) -> Iterator[str]:
    if not connection.execute("PRAGMA user_version").fetchone()[0]:
        yield "it holds no library"
    for (finding,) in connection.execute("PRAGMA integrity_check(2)").fetchall():
        # SQLite 3.44.0 to 3.45.0 cannot check the words index of a file that is open for reading.
        if finding != "ok" and "attempt to write a readonly database" not in finding:
            yield finding.splitlines()[-1]
    if orphan := connection.execute("PRAGMA foreign_key_check").fetchone():
        yield f"a row of {orphan[0]} refers to one that is gone"
    sql = """SELECT name FROM sqlite_schema
        WHERE type = 'table' AND name NOT LIKE 'sqlite%' AND name NOT LIKE 'song_words%'"""
    for (table,) in connection.execute(sql).fetchall():
        yield from _damage_in_table(connection, table)


def find_damage(connection: sqlite3.Connection) -> str | None:
    """The first thing that is wrong, if anything is. Damage to the file's structure raises sqlite3.DatabaseError."""
    return next(_damage(connection), None)


def is_cut_short(connection: sqlite3.Connection, path: Path) -> bool:
    """SQLite reads the missing end of its last page as zeros. While there is a log, that page may be in it."""
    page_size = int(connection.execute("PRAGMA page_size").fetchone()[0])
    if not path.stat().st_size % page_size:
        return False
    log = path.with_name(f"{path.name}-wal")
    return not (log.exists() and log.stat().st_size)
