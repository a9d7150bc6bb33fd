"""Named JSON values."""

import json
from typing import Any

from playlistgen.domain import Topic
from playlistgen.store.database import Database


class Settings:
    def __init__(self, database: Database) -> None:
        self._db = database

    def get(self, name: str, default: Any = None) -> Any:
        found = self._db.column("SELECT json FROM settings WHERE name = ?", [name])
        return json.loads(found[0]) if found else default

    def set(self, name: str, value: object, topic: Topic = Topic.SETTINGS) -> None:
        self._db.write(topic, "REPLACE INTO settings VALUES (?, ?)", [name, json.dumps(value)])
