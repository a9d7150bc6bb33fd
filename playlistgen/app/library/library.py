"""The library: the listener's songs and everything learned about them, in one folder."""

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import AbstractContextManager
from itertools import compress
from pathlib import Path
from typing import Self, TypeVar

import platformdirs

from playlistgen.app.catalog.cache import CatalogCache
from playlistgen.app.catalog.kept_out import KeptOut
from playlistgen.app.catalog.scaling import refit
from playlistgen.app.catalog.snapshot import Catalog
from playlistgen.app.library.index import Index
from playlistgen.app.library.opinions import Opinions
from playlistgen.app.library.record import Record, RecordCache
from playlistgen.app.library.song_order import SongOrder, SongQuery
from playlistgen.app.recordings.by_hand import Doubt, describe_loss, doubts, forget, same_song, separate
from playlistgen.app.scanning.folder_diff import welcome_back
from playlistgen.app.scanning.scan import OnScanProgress, Scan, ScanReport
from playlistgen.app.similarity import OwnMetrics, nearest_songs
from playlistgen.audio.features.facets import SOURCES
from playlistgen.audio.features.model_folder import BUILT_IN_MODEL, model_problem, read_model
from playlistgen.domain import (
    COLUMN_FIELDS,
    ChangeKind,
    FeatureSource,
    InputError,
    Mask,
    NotFoundError,
    OneOrMoreSongs,
    Song,
    Status,
    StorageError,
    Topic,
    counted,
    fold,
    long_path,
    real_path,
    shown_path,
    song_list,
)
from playlistgen.files.spelling import Speller, spellings
from playlistgen.files.text import USUAL_ENCODING, known_encoding
from playlistgen.files.timeouts import holds_anything, only_in_cloud
from playlistgen.learn.stations.parameters import Parameters
from playlistgen.store import FOR_EVER, Store, asks_for_sound

Value = TypeVar("Value")
AnyPath = str | os.PathLike[str]

NOT_NOW_SECONDS = 30 * 86_400
_MATCHES_SHOWN = 15


def library_file(data_folder: AnyPath | None) -> Path:
    default = platformdirs.user_data_path("playlistgen", appauthor=False)
    return Path(os.path.abspath(Path(data_folder or default).expanduser()), "library.sqlite")


class Library:
    """Any thread may use it, and several processes may have it open."""

    def __init__(
        self,
        data_folder: AnyPath | None = None,
        model_folder: AnyPath | None = None,
        *,
        on_upgrade: Callable[[float], None] = lambda share: None,
    ) -> None:
        self._model_folder = model_folder
        self.data_folder = library_file(data_folder).parent
        try:
            self.data_folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            cause = "it is a file, not a folder" if isinstance(error, FileExistsError) else error.strerror
            raise StorageError(f"The library cannot be kept in {shown_path(self.data_folder)}: {cause}.") from error
        self.store = Store(library_file(data_folder), on_upgrade)
        self.own_metrics = OwnMetrics()
        # Tests and evaluation replace these three.
        self.parameters = Parameters()
        self.sources: Sequence[FeatureSource] = SOURCES
        self.random_seed = 0
        self._catalogs = CatalogCache(self.store)
        self._records = RecordCache(self.store)
        # What `Station.upcoming` last answered, by station, so that `record` can tell a pick from a choice.
        self.offered: dict[int, list[int]] = {}
        self.index = Index(self.store)
        self.order = SongOrder(self.store, self.index)
        self.opinions = Opinions(self.store)

    @property
    def clock(self) -> Callable[[], float]:
        """It gives Unix seconds. A program may replace it."""
        return self.store.clock

    @clock.setter
    def clock(self, clock: Callable[[], float]) -> None:
        self.store.clock = clock

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.store.close()
        # They hold the mapped vectors, whose file Windows would not let anybody delete.
        self.own_metrics = OwnMetrics()
        self._catalogs = CatalogCache(self.store)
        self._records = RecordCache(self.store)

    def scan(self, folders: Iterable[AnyPath] = (), jobs: int | None = None) -> ScanReport:
        """Adds folders, or rescans the known ones, and returns when every song is analysed."""
        paths = [folders] if isinstance(folders, str | os.PathLike) else folders
        return self.new_scan([Path(path) for path in paths], jobs).run()

    def new_scan(
        self, paths: Sequence[Path] = (), jobs: int | None = None, on_progress: OnScanProgress = lambda progress: None
    ) -> Scan:
        """A scan that has yet to be run, for callers that pause or cancel it."""
        return Scan(self.store, self.sources, paths, jobs, on_progress, self.model_folder, self.encoding)

    @property
    def encoding(self) -> str:
        """The setting "Text in old files"."""
        return self.preference("old encoding", USUAL_ENCODING)

    def choose_encoding(self, name: str) -> None:
        """The next scan reads the tags that depend on it again."""
        with self.batch():
            if (encoding := known_encoding(name)) != self.encoding:
                self.set_preference("old encoding", encoding)
                self.store.files.mark_stale(self.store.tags.with_old_text())

    @property
    def model_folder(self) -> Path:
        """The one that the library was opened with, or else the one in its settings, or else the built-in one."""
        chosen = self._model_folder or self.preference("model folder", "")
        return Path(os.path.abspath(Path(chosen).expanduser())) if chosen else BUILT_IN_MODEL

    @property
    def uses_built_in_model(self) -> bool:
        return self.model_folder == BUILT_IN_MODEL

    def choose_model_folder(self, folder: AnyPath | None) -> None:
        """None for the built-in one. A folder without a whole model is refused."""
        if folder:
            read_model(Path(folder))
        self._model_folder = None
        self.set_preference("model folder", os.path.abspath(folder) if folder else "")

    def model_problem(self) -> str:
        """What is wrong with the model and how to mend it, or nothing."""
        return model_problem(self.model_folder)

    def why_unheard(self, search: str) -> str:
        """If a search asks how songs sound and some have not been heard for that, it says so."""
        count = self.store.songs.count_unheard() if asks_for_sound(search) else 0
        waiting = f"Style and mood are not known for {counted(count, 'song')} until a scan has finished."
        return (self.model_problem() or waiting) if count else ""

    def songs(self, search: str = "") -> list[Song]:
        """By artist, album and track."""
        return self.store.songs.get(self.song_ids(search))

    def similar(self, song: Song, count: int) -> list[Song]:
        """Nearest first, without the song itself or a second copy of any recording."""
        if count < 0:
            raise InputError(f"The number of songs cannot be negative ({count}).")
        song = self.song(song.id)
        catalog = self.catalog()
        (row,) = catalog.rows([song.id])
        if not catalog.described[row]:
            raise InputError(f"“{song.title}” has nothing to compare: {song.reason or 'it is not analysed yet'}.")
        among = catalog.suggestable & self.scope(catalog) & ~catalog.copies([song.id])
        return self.store.songs.get(catalog.ids[nearest_songs(self.store, catalog, row, among)[:count]])

    def revisions(self) -> dict[Topic, int]:
        """A number for each topic that rises with every change to it, by any process."""
        return self.store.revisions()

    def verify(self) -> None:
        """Reads the whole library, and raises DamagedError if anything is wrong with it."""
        self.store.verify()

    def batch(self) -> AbstractContextManager[object]:
        """The changes that this thread makes inside are stored together or not at all."""
        return self.store.transaction()

    def preference(self, name: str, default: Value) -> Value:
        value: Value = self.store.settings.get(name, default)
        return value

    def set_preference(self, name: str, value: object) -> None:
        self.store.settings.set(name, value)

    def catalog(self) -> Catalog:
        return self._catalogs.current()

    def record(self, catalog: Catalog) -> Record:
        return self._records.current(catalog, self.opinions.of(catalog), self.parameters)

    def scope(self, catalog: Catalog, search: str = "") -> Mask:
        """The songs that match and that the listener has not put to rest."""
        awake = ~catalog.copies(self.resting())
        return awake & catalog.mask(self.store.finder.matching(search)) if search.strip() else awake

    def song(self, song_id: int) -> Song:
        for song in self.store.songs.get([song_id]):
            return song
        raise NotFoundError("That song is no longer in the library.")

    def songs_by_id(self, song_ids: Iterable[int]) -> list[Song]:
        return self.store.songs.get(song_ids)

    def listed_ids(self, songs: OneOrMoreSongs) -> list[int]:
        """A song that the caller has kept may since have given way to a copy."""
        return self.shown_ids(song.id for song in song_list(songs))

    def shown_ids(self, song_ids: Iterable[int]) -> list[int]:
        """Of the songs that are listed for these."""
        return list(filter(None, self.store.songs.shown(song_ids)))

    def song_ids(self, search: str = "", order: str = "artist", descending: bool = False) -> list[int]:
        return self.order.find(SongQuery(search, COLUMN_FIELDS[order], descending))

    def songs_at(self, path: AnyPath) -> list[Song]:
        """The songs in one file."""
        folders = self.store.files.folders()
        for spelling in spellings(path, (folder.path for folder in folders)):
            for folder in folders:
                if spelling.is_relative_to(folder.path):
                    relative = spelling.relative_to(folder.path).as_posix()
                    if songs := self.store.songs.get(self.store.songs.in_file(folder.id, relative)):
                        return songs
        return []

    def known_path(self, path: AnyPath) -> Path:
        """Without links, and spelt as the library spells it, so that it can be compared with a song's or a folder's."""
        return Speller(folder.path for folder in self.store.files.folders()).as_known(real_path(path))

    def find_song(self, path_or_search: str) -> Song:
        if found := self.songs_at(path_or_search):
            return found[0]
        if os.path.isfile(long_path(Path(path_or_search))):
            raise NotFoundError(f"{shown_path(path_or_search)} is not in the library. Scan its folder first.")
        matches = self.songs(path_or_search)
        exact = [song for song in matches if fold(song.title) == fold(path_or_search.strip())]
        if len(matches) == 1 or len(exact) == 1:
            return (exact or matches)[0]
        if not matches:
            raise NotFoundError(f"No song matches “{shown_path(path_or_search)}”.")
        lines = [f"  {song.caption}  ({shown_path(song.path)})" for song in matches[:_MATCHES_SHOWN]]
        if len(matches) > _MATCHES_SHOWN:
            lines.append(f"  and {len(matches) - _MATCHES_SHOWN:,} more")
        heading = f"“{shown_path(path_or_search)}” matches {len(matches):,} songs. Add a word, or give the path:"
        raise InputError("\n".join([heading, *lines]))

    def genres(self, settled: bool = True) -> list[str]:
        return [genre.title for genre in self.index.listing("genres", settled).groups]

    def total_duration(self, song_ids: Sequence[int]) -> float:
        return self.store.songs.total_duration(song_ids)

    def offline_among(self, song_ids: Iterable[int]) -> set[int]:
        return set(song_ids).intersection(self.store.songs.with_status(Status.OFFLINE))

    def welcome_back(self) -> bool:
        """Looks whether offline songs are there again, as when a drive is plugged in, and returns whether any is."""
        return welcome_back(self.store)

    def is_empty(self) -> bool:
        return not self.store.songs.any()

    def counts(self) -> dict[Status, int]:
        return self.store.songs.count_by_status()

    def problems(self) -> list[int]:
        """Ids of the songs that stations cannot use."""
        return self.store.songs.with_status(Status.FAILED, Status.UNANALYSABLE, Status.OFFLINE)

    def retry(self, songs: Iterable[Song]) -> None:
        """Makes the next scan read these files afresh."""
        with self.store.transaction():
            for song in songs:
                self.store.files.read_again(song.id)

    def forgettable(self, song_ids: Iterable[int]) -> list[int]:
        """Those that are offline, unless they are in doubt, or in the cloud, where the system sends files unasked."""
        offline = self.offline_among(song_ids) - {doubt.lost.id for doubt in self.doubts()}
        copies = self.store.songs.as_stored(self.store.recordings.copies(offline))
        in_cloud = compress(copies, only_in_cloud([song.path for song in copies]))
        return sorted(offline.difference(self.store.recordings.copies(song.id for song in in_cloud)))

    def forget(self, song_ids: Collection[int]) -> int:
        """Deletes those of the songs that have no file here, with their history, and returns how many they were."""
        return forget(self.store, song_ids)

    def loss(self, song_ids: Collection[int]) -> str:
        """What `forget` would delete, in words. Empty if they have no history."""
        return describe_loss(self.store, song_ids)

    def removed_songs(self) -> list[int]:
        """Those that are hidden since their folders were removed."""
        return self.store.files.removed_songs()

    def doubts(self) -> list[Doubt]:
        """Songs with a history whose files are gone, and what may have become of each."""
        return doubts(self.store)

    def other_copies(self, song_id: int) -> list[Song]:
        """Those that share its history, also where their files are gone."""
        return self.store.songs.as_stored(id_ for id_ in self.store.recordings.copies([song_id]) if id_ != song_id)

    def same_song(self, song_id: int, other_id: int) -> None:
        """From now on the two share their history."""
        same_song(self.store, song_id, other_id)

    def not_same_song(self, song_id: int, other_id: int) -> None:
        """Each keeps what was taught through it."""
        separate(self.store, song_id, other_id)

    def folders(self) -> list[Path]:
        return [folder.path for folder in self.store.files.folders() if folder.watched]

    def absent_folders(self) -> list[Path]:
        """Those that are empty or not there. A stalled share makes this wait."""
        return [path for path in self.folders() if not holds_anything(path)]

    def count_in_folder(self, path: Path) -> int:
        """The songs of one of `folders`."""
        own = (folder for folder in self.store.files.folders() if folder.path == path)
        return sum(self.store.songs.count_in_folder(folder.id) for folder in own)

    def remove_folder(self, path: Path) -> None:
        """Hides its songs, which keep their history until it is added again."""
        for folder in self.store.files.folders():
            if folder.path == path:
                self.store.files.remove_folder(folder.id)

    @property
    def kept_out(self) -> KeptOut:
        return KeptOut.load(self.store)

    def kept_out_ids(self) -> set[int]:
        return set(self.kept_out.song_ids(self.store))

    def keep_out(self, rules: KeptOut, from_a_backup: bool = False) -> None:
        with self.store.transaction():
            before = self.kept_out_ids()
            rules.save(self.store, from_a_backup)
            if (space := self.store.descriptors.space()) and before != self.kept_out_ids():
                refit(self.store, space.sources, space.settled)

    def rest(self, songs: OneOrMoreSongs, for_ever: bool = False) -> None:
        """Keeps songs from being suggested, for a month or for ever."""
        steering = self.store.steering
        song_ids = [song.id for song in song_list(songs)]
        with self.store.transaction():
            before = dict.fromkeys(song_ids, 0.0) | steering.rests(self.now(), song_ids)
            for song_id in song_ids:
                steering.rest(song_id, FOR_EVER if for_ever else self.now() + NOT_NOW_SECONDS)
            summary = f"{'banning' if for_ever else 'resting'} {counted(len(song_ids), 'song')}"
            self.store.journal.add(ChangeKind.RESTS, summary, list(before.items()))

    def wake(self, song: Song) -> None:
        """Ends the rest of every copy of the recording, since one resting copy keeps them all from playing."""
        self.store.steering.set_rests({song.id: 0})

    def banned(self) -> set[int]:
        """The ids of the songs marked "Never play this", and of their copies."""
        return set(self.store.steering.banned())

    def now(self) -> float:
        return self.store.now()

    def resting(self) -> dict[int, float]:
        return self.store.steering.resting(self.now())
