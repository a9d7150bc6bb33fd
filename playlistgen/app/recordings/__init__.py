"""Knowing a recording again, in another file, a backup, a playlist or another player's library."""

from playlistgen.app.recordings.by_hand import Doubt, describe_loss, doubts, forget, same_song, separate
from playlistgen.app.recordings.folder_rules import follow_folders
from playlistgen.app.recordings.joining import Joiner, add_unseen_song, change_links
from playlistgen.app.recordings.matcher import SAME_LENGTH_SECONDS, Found, Matcher, Signs

__all__ = [
    "SAME_LENGTH_SECONDS",
    "Doubt",
    "Found",
    "Joiner",
    "Matcher",
    "Signs",
    "add_unseen_song",
    "change_links",
    "describe_loss",
    "doubts",
    "follow_folders",
    "forget",
    "same_song",
    "separate",
]
