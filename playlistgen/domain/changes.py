"""Word of changes to the library."""

from enum import StrEnum


class Topic(StrEnum):
    """A part of the library. Each has a stored counter, which rises whenever any process changes that part."""

    FOLDERS = "folders"
    FILES = "files"
    SONGS = "songs"
    TAGS = "tags"  # songs were added, or their tags or paths changed; not so their analysis
    REMOVALS = "removals"  # songs were deleted or hidden, or are listed again
    INDEX = "index"  # a listing, such as the albums, was made again
    DESCRIPTORS = "descriptors"
    SPACE = "space"  # another scaling of the descriptors is in force
    KEPT_OUT = "steering"
    RESTS = "rests"
    STATIONS = "stations"
    HISTORY = "listens"  # listens and verdicts
    PAST = "past listens"  # one was deleted, or one changed that is not among the latest
    RATINGS = "ratings"  # stars, and what other players had counted
    SIMILARITY = "weights"  # the weights, and the steps of undo
    MAP = "map"  # its cells
    SHELVES = "shelves"  # and the judgements
    PLAYLISTS = "playlists"
    BOOKMARKS = "bookmarks"
    SETTINGS = "settings"


class ChangeKind(StrEnum):
    """Of a change that can be undone. The values are stored."""

    MAP = "map"  # or the shelves
    PLAYLIST = "playlist"
    IMPORT = "import"
    EVENING = "evening"
    STARS = "stars"
    RESTS = "rests"
    TAGS = "tags"
    LINKS = "links"
