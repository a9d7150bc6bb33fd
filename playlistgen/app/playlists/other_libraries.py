"""Finding and reading the libraries of other players."""

import os
from pathlib import Path

from playlistgen.domain import ForeignLibrary, InputError, shown_path
from playlistgen.files.players import read_itunes, read_rhythmbox, root_element
from playlistgen.store import read_strawberry

LIBRARY_SUFFIXES = (".xml", ".db", ".itl", ".musicdb", ".sqlite")
_SQLITE = b"SQLite format 3\0"
_APPLES_OWN = (b"hdfm", b"hfma")


def read_foreign_library(path: Path) -> ForeignLibrary | None:
    """None for a file that is no player's library, and may be a playlist. Its kind is told from its contents."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        opening = file.read(len(_SQLITE))
    if opening == _SQLITE:
        return read_strawberry(path)
    if opening.startswith(_APPLES_OWN):
        advice = "In iTunes or Music, choose File > Library > Export Library, and import that XML file"
        raise InputError(f"{shown_path(path)} is in Apple’s own format. {advice}.")
    root = root_element(path)
    if root == "rhythmdb-playlists":
        raise InputError(f"{shown_path(path)} holds only Rhythmbox’s playlists. Import the rhythmdb.xml beside it.")
    if reader := {"plist": read_itunes, "rhythmdb": read_rhythmbox}.get(root):
        return reader(path)
    if (
        path.suffix.lower() in LIBRARY_SUFFIXES
        and root.rpartition(":")[2].lower() != "playlist"
        and b"#EXTM3U" not in opening
    ):
        players = "iTunes, Music, Rhythmbox, Strawberry or Clementine"
        raise InputError(f"{shown_path(path)} is damaged, or is no library of {players}, and no XSPF playlist.")
    return None


def usual_library_files() -> dict[str, Path]:
    """Of the players that are on this computer."""
    places = {
        "iTunes": ("Music/iTunes/iTunes Music Library.xml", "Music/iTunes/iTunes Library.xml", "Music/Library.xml"),
        "Rhythmbox": (".local/share/rhythmbox/rhythmdb.xml",),
        "Strawberry": (
            ".local/share/strawberry/strawberry/strawberry.db",
            "AppData/Local/Strawberry/Strawberry/strawberry.db",
        ),
        "Clementine": (".config/Clementine/clementine.db", "Library/Application Support/Clementine/clementine.db"),
    }
    return {
        player: Path.home() / path
        for player, own in places.items()
        for path in own
        if os.path.isfile(Path.home() / path)
    }
