"""The only SQL: schema, migrations and queries."""

from playlistgen.store.backups import back_up_if_due, newest_whole_backup, start_again
from playlistgen.store.collection.finder import BrowsedSong
from playlistgen.store.collection.identities import MOST_CANDIDATES, Place
from playlistgen.store.collection.ratings import ImportedItem, ImportRow, Rating
from playlistgen.store.collection.recordings import Taught
from playlistgen.store.collection.song_tags import Correction, TagValue
from playlistgen.store.conversions import search_before_shelves, search_from_first_release
from playlistgen.store.search import asks_for_sound
from playlistgen.store.search.compiling import KEYWORDS as SEARCH_KEYWORDS
from playlistgen.store.search.compiling import LONGEST_SEARCH
from playlistgen.store.store import Store
from playlistgen.store.strawberry import read_strawberry
from playlistgen.store.tables.descriptors import Scaling, Space
from playlistgen.store.tables.files import NEVER_READ, SET_ASIDE, Folder, KnownFile
from playlistgen.store.tables.groups import Cell, GroupChange, Shelf
from playlistgen.store.tables.history import HistoryRow
from playlistgen.store.tables.journal import Change
from playlistgen.store.tables.logs import KnownListen, NamedSong
from playlistgen.store.tables.playlists import PlaylistState
from playlistgen.store.tables.similarity import Weights
from playlistgen.store.tables.stations import FOR_EVER, MY_MIX_ID

__all__ = [
    "FOR_EVER",
    "LONGEST_SEARCH",
    "MOST_CANDIDATES",
    "MY_MIX_ID",
    "NEVER_READ",
    "SEARCH_KEYWORDS",
    "SET_ASIDE",
    "BrowsedSong",
    "Cell",
    "Change",
    "Correction",
    "Folder",
    "GroupChange",
    "HistoryRow",
    "ImportRow",
    "ImportedItem",
    "KnownFile",
    "KnownListen",
    "NamedSong",
    "Place",
    "PlaylistState",
    "Rating",
    "Scaling",
    "Shelf",
    "Space",
    "Store",
    "TagValue",
    "Taught",
    "Weights",
    "asks_for_sound",
    "back_up_if_due",
    "newest_whole_backup",
    "read_strawberry",
    "search_before_shelves",
    "search_from_first_release",
    "start_again",
]
