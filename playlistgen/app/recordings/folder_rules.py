"""Making kept-out folders, and searches with `folder:`, follow their music when it moves."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from playlistgen.app.catalog import KeptOut
from playlistgen.domain import fold, shared_names, shown_path
from playlistgen.files.timeouts import holds_anything
from playlistgen.store import Place, Store

_FOLDER_TERM = re.compile(r'(?i)(?<![^\s(])(-?)folder:\s*(?:["“„]([^"“”]*)["“”]?|([^\s)]+))')
_MOST_IN_A_SEARCH = 8


def _key(folder: str) -> str:
    """As the library compares folders."""
    return fold(shown_path(folder)).replace("\\", "/").rstrip("/") + "/"


def _folder_key(path: str) -> str:
    return _key(path).rstrip("/").rpartition("/")[0] + "/"


def _origin(now: Place, places: Sequence[Place], is_ruled: Callable[[str], bool]) -> Place | None:
    """Where a file came from: its own earlier place, or else the likeliest of its copies'."""
    earlier = [place for place in places if place.id < now.id and place.is_heard]
    if own := [place for place in places if place.id < now.id and place.file_id == now.file_id]:
        return own[-1]
    latest = {place.file_id: place for place in earlier}.values()
    return max(latest, key=lambda place: (shared_names(place.path, now.path), not is_ruled(place.path)), default=None)


def _moves(store: Store, folder: str, since: int, is_ruled: Callable[[str], bool]) -> Iterator[tuple[Place, Place]]:
    """From the folder to other places, which were first seen after `since`."""
    file_ids = {file_id for file_id, path in store.identities.paths() if _key(path).startswith(_key(folder))}
    by_recording = defaultdict(list)
    for place in store.identities.places_of_copies(list(file_ids)):
        by_recording[place.recording].append(place)
    for places in by_recording.values():
        for now in {place.file_id: place for place in places}.values():
            if now.is_there and now.id > since and not _key(now.path).startswith(_key(folder)):
                origin = _origin(now, places, is_ruled)
                if origin and _key(origin.path).startswith(_key(folder)):
                    yield origin, now


def _new_places(store: Store, folder: str, since: int, is_ruled: Callable[[str], bool]) -> list[str]:
    """The folders that now hold mostly what came from this one."""
    arrivals = Counter[Path]()
    for origin, now in _moves(store, folder, since, is_ruled):
        levels = _key(origin.path).count("/") - _key(folder).count("/")
        arrivals[Path(now.path).parents[levels - 1 if shared_names(origin.path, now.path) >= levels else 0]] += 1
    if not arrivals:
        return []
    # A path from a backup could be anywhere, so only our own are looked at.
    is_ours = any(Path(folder).is_relative_to(known.path) for known in store.files.folders())
    is_still_there = is_ours and holds_anything(Path(folder))
    name = _key(folder).split("/")[-2]
    return [
        str(place)
        for place, count in arrivals.items()
        if (fold(place.name) == name or not is_still_there)
        and 2 * count > len(KeptOut.only(str(place)).song_ids(store))
    ]


def _follow_kept_out(store: Store) -> None:
    rules = KeptOut.load(store)
    since = KeptOut.since(store)
    keys = tuple(map(_key, rules.folders))
    folders = []
    for folder in rules.folders:
        new = _new_places(store, folder, since.get(folder, 0), lambda path: _key(path).startswith(keys))
        is_left = new and not store.songs.any_in(_key(folder))
        folders += [] if is_left else [folder]
        folders += [place for place in new if not _key(place).startswith(keys)]
    if folders != list(rules.folders):
        replace(rules, folders=tuple(dict.fromkeys(folders))).save(store)


def _followed_search(store: Store, search: str) -> str:
    def followed(term: re.Match[str]) -> str:
        text = fold(term[2] or term[3] or "").replace("\\", "/")
        if not text or store.songs.any_in(text, present_only=True):
            return term[0]
        keys = {key for _, path in store.identities.paths() if text in (key := _folder_key(path))}
        # Each as far as the name in which the text ends.
        folders = {key[: key.index("/", key.index(text) + len(text) - 1) + 1] for key in keys}
        new = [place for folder in folders for place in _new_places(store, folder, 0, lambda path: False)]
        terms = [f'folder:"{Path(place).as_posix()}/"' for place in sorted(new) if '"' not in place]
        if not 0 < len(terms) <= _MOST_IN_A_SEARCH:
            return term[0]
        return term[1] + (terms[0] if len(terms) == 1 else f"({' OR '.join(terms)})")

    return _FOLDER_TERM.sub(followed, search)


def follow_folders(store: Store) -> None:
    _follow_kept_out(store)
    for station_id in store.stations.names():
        search = (store.stations.options(station_id) or {}).get("search", "")
        if (followed := _followed_search(store, search)) != search:
            store.stations.change_options(station_id, {"search": followed})
    for playlist_id in store.playlists.names():
        recipe = json.loads(store.playlists.recipe(playlist_id) or "{}")
        rule = recipe.get("source", recipe)  # a shaped playlist's, or a live one's own
        if (followed := _followed_search(store, rule.get("search", ""))) != rule.get("search", ""):
            rule["search"] = followed
            store.playlists.put(playlist_id, store.playlists.state(playlist_id)._replace(recipe=json.dumps(recipe)))
