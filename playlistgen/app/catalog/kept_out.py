"""What the listener keeps out of stations, the map and the scaling."""

from dataclasses import asdict, dataclass

import msgspec

from playlistgen.domain import Topic
from playlistgen.store import Store


@dataclass(frozen=True)
class KeptOut:
    """Such songs stay playable, are never suggested, and teach nothing."""

    folders: tuple[str, ...] = ()
    genres: tuple[str, ...] = ()
    longer_than_minutes: float = 20  # 0 for no limit
    speech: bool = True  # audiobooks and podcasts, as their tags tell

    @classmethod
    def load(cls, store: Store) -> "KeptOut":
        return msgspec.convert(store.settings.get("kept out", {}), cls)

    def save(self, store: Store) -> None:
        store.settings.set("kept out", asdict(self), topic=Topic.KEPT_OUT)

    def song_ids(self, store: Store) -> list[int]:
        return store.steering.kept_out(self.folders, self.genres, self.longer_than_minutes * 60, self.speech)
