"""What the listener keeps out of stations, the map and the scaling."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, replace

import msgspec

from playlistgen.domain import Topic, fold, one_line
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

    @classmethod
    def only(cls, folder: str) -> "KeptOut":
        return cls((folder,), longer_than_minutes=0, speech=False)

    @staticmethod
    def since(store: Store) -> dict[str, int]:
        """For each folder, the newest place of any file when it was kept out. It follows songs only to later ones."""
        return dict(store.settings.get("kept out since", {}))

    def save(self, store: Store, from_a_backup: bool = False) -> None:
        """New folders `from_a_backup` are older than every place in this library."""
        with store.transaction():
            newest = 0 if from_a_backup else store.identities.newest_place()
            since = self.since(store)
            store.settings.set("kept out since", {folder: since.get(folder, newest) for folder in self.folders})
            store.settings.set("kept out", asdict(self), topic=Topic.KEPT_OUT)

    def without(self, folders: Collection[str] = (), genres: Collection[str] = ()) -> "KeptOut":
        leaving = {fold(one_line(genre)) for genre in genres}
        return replace(
            self,
            folders=tuple(folder for folder in self.folders if folder not in folders),
            genres=tuple(genre for genre in self.genres if fold(genre) not in leaving),
        )

    def with_also(self, folders: Collection[str] = (), genres: Collection[str] = ()) -> "KeptOut":
        others = self.without(folders, genres)
        return replace(self, folders=(*others.folders, *folders), genres=(*others.genres, *map(one_line, genres)))

    def song_ids(self, store: Store, among: Sequence[int] | None = None) -> list[int]:
        return store.steering.kept_out(self.folders, self.genres, self.longer_than_minutes * 60, self.speech, among)
