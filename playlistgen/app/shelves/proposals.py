"""Shelves that the listener need not make by hand: from folders, from genre tags, or as the map proposes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from playlistgen.app.groups.tree import MOST_SHELVES, shelf_name
from playlistgen.app.shelves.shelves import Shelves
from playlistgen.domain import InputError, shown_path, split_genres

NOTHING_FOUND = "The unfiled songs make no new group: they are too few, or they fit the shelves that you have."
_FOLDER_LEVELS = 2


@dataclass(frozen=True)
class Proposed:
    names: tuple[str, ...]  # on its path
    song_ids: Sequence[int]  # the most typical first; those of a proposed sub-shelf are among them


def from_folders(shelves: Shelves) -> int:
    """Files unfiled songs by their first two folders, or their first if that makes too many. Returns how many."""
    roots = set(map(str, shelves.library.folders()))  # not the folders of files that were opened one by one
    by_folder = shelves.library.store.finder.by_folder()
    folders = {
        # Several music folders are themselves the first level.
        (root, below): PurePath(root, below).parts[len(PurePath(root).parts) - (len(roots) > 1) :]
        for root, below in by_folder
        if root in roots
    }
    for levels in range(_FOLDER_LEVELS, 0, -1):
        wanted = defaultdict[tuple[str, ...], list[int]](list)
        for folder, names in folders.items():
            wanted[names[:levels]] += by_folder[folder]
        if len(wanted.keys() | {names[:1] for names in wanted}) + len(shelves.paths()) <= MOST_SHELVES:
            break
    named = [(tuple(shown_path(name) for name in names), ids) for names, ids in wanted.items()]
    return _start(shelves, named, "Your songs lie in no sub-folders.")


def from_genres(shelves: Shelves) -> int:
    """Files unfiled songs by their first genre. Returns how many."""
    tagged = [(split_genres(song.genre)[:1], [song.id]) for song in shelves.library.songs() if song.genre]
    return _start(shelves, tagged, "No song has a genre tag.")


def _start(shelves: Shelves, groups: Iterable[tuple[Sequence[str], list[int]]], if_none: str) -> int:
    wanted: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for texts, ids in groups:
        if names := tuple(shelf_name(text[:100]) for text in texts if text.strip()):
            wanted[names] += ids
    if not wanted:
        raise InputError(if_none)
    return shelves.file(wanted, only_unfiled=True)


def adopt(shelves: Shelves, chosen: Iterable[Proposed]) -> int:
    """Makes the shelves and files their songs, in one step. Returns how many songs it filed."""
    wanted: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for shelf in sorted(chosen, key=lambda shelf: len(shelf.names)):  # a sub-shelf takes its songs from its parent
        wanted[shelf.names] += shelf.song_ids
    return shelves.file(wanted, only_unfiled=True)
