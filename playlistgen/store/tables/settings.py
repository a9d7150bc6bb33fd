"""Named JSON values."""

import json
from typing import Any

from playlistgen.domain import Topic
from playlistgen.store.database import Database

# Every setting is declared here, so that none is left out of an export by oversight.
EXPORTED_SETTINGS = ("old encoding", "whole works", "boldness", "kept out")
_OF_THIS_COMPUTER = (
    *("kept out since", "unused sheets", "model folder", "library name", "guests", "logs matched"),
    *("playback", "playing list", "output", "notify", "stay in tray", "theme", "window", "lyrics shown"),
    *("browse by", "album order", "mixes", "devices"),
)
_BEGINNINGS_OF_THIS_COMPUTER = ("columns of ", "exports of ", "restored ", "heard on ")


class Settings:
    def __init__(self, database: Database) -> None:
        self._db = database

    def get(self, name: str, default: Any = None) -> Any:
        found = self._db.column("SELECT json FROM settings WHERE name = ?", [name])
        return json.loads(found[0]) if found else default

    def set(self, name: str, value: object, topic: Topic = Topic.SETTINGS) -> None:
        declared = name in (*EXPORTED_SETTINGS, *_OF_THIS_COMPUTER)
        if not declared and not name.startswith(_BEGINNINGS_OF_THIS_COMPUTER):
            raise KeyError(f"The setting {name!r} is not declared")
        self._db.write(topic, "REPLACE INTO settings VALUES (?, ?)", [name, json.dumps(value)])
