"""The database with its tables."""

from functools import partial
from pathlib import Path

from playlistgen.store.collection.finder import SongFinder
from playlistgen.store.collection.identities import Identities
from playlistgen.store.collection.listings import Listings
from playlistgen.store.collection.ratings import Imports, Ratings
from playlistgen.store.collection.recordings import Recordings
from playlistgen.store.collection.song_tags import SongTags
from playlistgen.store.database import Database
from playlistgen.store.schema import OnUpgrade
from playlistgen.store.tables.descriptors import Descriptors
from playlistgen.store.tables.files import Files
from playlistgen.store.tables.groups import GroupTables
from playlistgen.store.tables.history import HistoryRows, Listens, Verdicts
from playlistgen.store.tables.journal import Journal
from playlistgen.store.tables.logs import Logs
from playlistgen.store.tables.playback import Playback
from playlistgen.store.tables.playlists import Playlists
from playlistgen.store.tables.settings import Settings
from playlistgen.store.tables.similarity import SimilaritySteps
from playlistgen.store.tables.songs import Songs
from playlistgen.store.tables.stations import Stations, Steering
from playlistgen.store.tables.summaries import Summaries
from playlistgen.store.tallies import settle


class Store(Database):
    def __init__(self, path: Path, on_upgrade: OnUpgrade = lambda share: None) -> None:
        super().__init__(path, on_upgrade)
        self.settings = Settings(self)
        self.journal = Journal(self)
        self.files = Files(self)
        self.songs = Songs(self)
        self.tags = SongTags(self)
        self.finder = SongFinder(self)
        self.ratings = Ratings(self)
        self.descriptors = Descriptors(self)
        self.stations = Stations(self)
        self.listens = Listens(self)
        self.verdicts = Verdicts(self)
        self.summaries = Summaries(self)
        self.history = HistoryRows(self, self.listens, self.verdicts)
        self.logs = Logs(self)
        self.groups = GroupTables(self)
        self.similarity = SimilaritySteps(self, self.groups)
        self.identities = Identities(self)
        self.recordings = Recordings(self)
        self.listings = Listings(self)
        self.imports = Imports(self)
        self.steering = Steering(self)
        self.playback = Playback(self)
        self.playlists = Playlists(self)
        self.before_commit = partial(settle, self)
        if self.rows("SELECT 1 FROM unsettled LIMIT 1"):  # after an upgrade
            self.settle()

    def settle(self) -> None:
        """For a transaction that reads stars, counts or listed songs after it has changed them."""
        with self.transaction():
            settle(self)
