"""Making kept-out folders, and searches with `folder:`, follow their music when it moves."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from playlistgen.app.catalog.kept_out import KeptOut
from playlistgen.domain import fold, shared_names, shown_path
from playlistgen.files.timeouts import holds_anything
from playlistgen.store import MOST_CANDIDATES, Place, Store

_FOLDER_TERM = re.compile(r'(?i)(?<![^\s(])(-?)folder:\s*(?:["“„]([^"“”]*)["“”]?|([^\s)]+))')
_MOST_IN_A_SEARCH = 8


def _key(folder: str) -> str:
    """As the library compares folders."""
    return fold(shown_path(folder)).replace("\\", "/").rstrip("/") + "/"


def _origin(now: Place, places: Sequence[Place], is_ruled: Callable[[str], bool]) -> Place | None:
    """Where a file came from: its own earlier place, or else the likeliest of its copies'."""
    earlier = [place for place in places if place.id < now.id and place.is_heard]
    if own := [place for place in places if place.id < now.id and place.file_id == now.file_id]:
        return own[-1]
    latest = {place.file_id: place for place in earlier}.values()
    return max(latest, key=lambda place: (shared_names(place.path, now.path), not is_ruled(place.path)), default=None)


class _Moves:
    """It reads every place once, and only if a rule asks."""

    def __init__(self, store: Store) -> None:
        self._store = store

    @cached_property
    def files_by_folder(self) -> dict[str, set[int]]:
        by_folder = defaultdict(set)
        for file_id, path in self._store.identities.paths():
            by_folder[path.replace("\\", "/").rpartition("/")[0]].add(file_id)
        keyed = defaultdict[str, set[int]](set)
        for folder, file_ids in by_folder.items():
            keyed[_key(folder)] |= file_ids
        return keyed

    def _from(self, file_ids: set[int], is_ruled: Callable[[str], bool]) -> Iterator[tuple[Place, Place]]:
        """The origin and the present place of these files, and of their copies."""
        by_recording = defaultdict(list)
        for place in self._store.identities.places_of_copies(list(file_ids)):
            by_recording[place.recording].append(place)
        for places in by_recording.values():
            for now in list({place.file_id: place for place in places}.values())[-MOST_CANDIDATES:]:
                if now.is_there and (origin := _origin(now, places, is_ruled)):
                    yield origin, now

    def new_places(self, folder: str, file_ids: set[int], since: int, is_ruled: Callable[[str], bool]) -> Counter[str]:
        """The folders that now hold mostly what came from this one, each with how many files. `since` is a place."""
        key = _key(folder)
        arrivals = Counter[Path]()
        for origin, now in self._from(file_ids, is_ruled):
            if now.id > since and _key(origin.path).startswith(key) and not _key(now.path).startswith(key):
                levels = _key(origin.path).count("/") - key.count("/")
                arrivals[
                    Path(now.path).parents[levels - 1 if shared_names(origin.path, now.path) >= levels else 0]
                ] += 1
        # A path from a backup could be anywhere, so only our own are looked at.
        is_ours = bool(arrivals) and any(
            Path(folder).is_relative_to(known.path) for known in self._store.files.folders()
        )
        is_still_there = is_ours and holds_anything(Path(folder))
        sizes = self._sizes if arrivals else {}
        return Counter({
            str(place): count
            for place, count in arrivals.items()
            if (fold(place.name) == key.split("/")[-2] or not is_still_there) and 2 * count > sizes[_key(str(place))]
        })  # fmt: skip

    @cached_property
    def _sizes(self) -> Counter[str]:
        """How many files are listed in and below each folder."""
        sizes = Counter[str]()
        for key, count in self._store.songs.files_by_folder():
            sizes.update(dict.fromkeys(accumulate(f"{name}/" for name in key.split("/")[:-1]), count))
        return sizes


def _follow_kept_out(store: Store, moves: _Moves) -> None:
    rules = KeptOut.load(store)
    since = KeptOut.since(store)
    keys = tuple(map(_key, rules.folders))
    folders = []
    for folder, key in zip(rules.folders, keys, strict=True):
        file_ids = {id_ for own, ids in moves.files_by_folder.items() if own.startswith(key) for id_ in ids}
        new = moves.new_places(folder, file_ids, since.get(folder, 0), lambda path: _key(path).startswith(keys))
        folders += [] if new and not store.songs.any_in(key) else [folder]
        folders += [place for place in new if not _key(place).startswith(keys)]
    if folders != list(rules.folders):
        replace(rules, folders=tuple(dict.fromkeys(folders))).save(store)


def _followed_search(store: Store, moves: _Moves, search: str) -> str:
    """A term that no longer matches any song here is joined by the new places. It stays, since its drive may return."""

    def followed(term: re.Match[str]) -> str:
        text = fold(term[2] or term[3] or "").replace("\\", "/")
        if not text or store.songs.any_in(text, present_only=True):
            return term[0]
        folders = defaultdict[str, set[int]](set)  # each as far as the name in which the text ends
        for key, file_ids in moves.files_by_folder.items():
            if text in key:
                folders[key[: key.index("/", key.index(text) + len(text) - 1) + 1]] |= file_ids
        new = Counter[str]()
        for folder, file_ids in folders.items() if len(folders) <= _MOST_IN_A_SEARCH else ():
            new += moves.new_places(folder, file_ids, 0, lambda path: False)
        terms = [f'folder:"{Path(place).as_posix()}/"' for place in sorted(new) if '"' not in place]
        most_arrived = 2 * new.total() > sum(map(len, folders.values()))
        if not most_arrived or len(terms) > _MOST_IN_A_SEARCH or all(own in search for own in terms):
            return term[0]
        return f"{term[1]}({' OR '.join([term[0].removeprefix('-'), *terms])})"

    return _FOLDER_TERM.sub(followed, search)


def follow_folders(store: Store) -> None:
    moves = _Moves(store)
    _follow_kept_out(store, moves)
    for station_id in store.stations.names():
        search = (store.stations.options(station_id) or {}).get("search", "")
        if (followed := _followed_search(store, moves, search)) != search:
            store.stations.change_options(station_id, {"search": followed})
    for playlist_id in store.playlists.names():
        recipe = json.loads(store.playlists.recipe(playlist_id) or "{}")
        rule = recipe.get("source", recipe)  # a shaped playlist's, or a live one's own
        if (followed := _followed_search(store, moves, rule.get("search", ""))) != rule.get("search", ""):
            rule["search"] = followed
            store.playlists.put(playlist_id, store.playlists.state(playlist_id)._replace(recipe=json.dumps(recipe)))
