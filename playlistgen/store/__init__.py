"""The only SQL: schema, migrations and queries."""

from pathlib import Path

from playlistgen.store.database import Database
from playlistgen.store.descriptors import Descriptors
from playlistgen.store.files import Files
from playlistgen.store.listens import Listens
from playlistgen.store.maps import Maps
from playlistgen.store.playback import Playback
from playlistgen.store.playlists import Playlists
from playlistgen.store.settings import Settings
from playlistgen.store.shelves import ShelfTable
from playlistgen.store.songs import Songs
from playlistgen.store.stations import Stations
from playlistgen.store.steering import Steering


class Store(Database):
    """The database with its tables."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.settings = Settings(self)
        self.files = Files(self)
        self.songs = Songs(self)
        self.descriptors = Descriptors(self)
        self.stations = Stations(self)
        self.listens = Listens(self)
        self.steering = Steering(self)
        self.playback = Playback(self)
        self.maps = Maps(self)
        self.playlists = Playlists(self)
        self.shelves = ShelfTable(self)
