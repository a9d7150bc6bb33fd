"""Songs that were restored before their music was scanned. Each scan matches them as a restore after it would."""

import hashlib
import os
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from playlistgen.app.catalog import KeptOut
from playlistgen.app.scanning.matching import match, relocated_folder
from playlistgen.domain import Tags
from playlistgen.store import Identity, Store


def await_songs(store: Store, songs: Sequence[Identity], with_history: Collection[int]) -> dict[int, int]:
    """Notes songs of a backup that are not here. Returns the id that the library knows each by."""
    ids = {}
    for song in songs:
        awaited_id = store.awaited.add(song)
        if awaited_id < 0 and song.id in with_history:
            stand_in = _add_stand_in(store, song)
            store.awaited.set_stand_in(awaited_id, stand_in)
            awaited_id = stand_in
        ids[song.id] = awaited_id
    return ids


def _add_stand_in(store: Store, song: Identity) -> int:
    # Not in the backup's own folder, which could be any place, such as a share on a stranger's server.
    folder = store.files.add_folder(store.path.with_name("restored"), watched=False)
    stem = re.sub(r"[^\w .-]", "_", PurePosixPath(song.relative).name)
    digest = hashlib.sha256(os.fsencode(f"{song.folder}{song.relative}{song.start}")).hexdigest()
    name = f"{stem} ({digest[:8]})"
    file_id = store.files.save(None, folder.id, name, -1, 0, "")
    tags = Tags(song.title, song.duration, song.artist, song.album, start=song.start, end=song.end)
    song_id = store.tags.save(None, file_id, folder.path / name, name, tags)
    store.files.set_online([file_id], False)
    return song_id


def find_awaited_songs(store: Store) -> None:
    """Looks for them among the songs listed since the last look, and hands their history to those found."""
    awaited = store.awaited.all()
    if not awaited:
        return
    wanted = {song.identity.id: song.identity for song in awaited}
    listed = store.songs.identities(after_id=min(song.newest_song for song in awaited))
    if not listed:
        return
    found = match(list(wanted.values()), [song for song in listed if song.id not in wanted])
    with store.transaction():
        store.awaited.compared_up_to(listed[-1].id)
        if found:
            store.awaited.hand_over({id_: song.id for id_, song in found.items()})
            for song_id in store.tags.corrections(song.id for song in found.values()):
                store.tags.adopt_corrections(song_id)
            store.files.remove(store.files.of_songs(found))
            _follow_kept_out_folders(store, [(wanted[id_], song) for id_, song in found.items()])


def _follow_kept_out_folders(store: Store, pairs: Sequence[tuple[Identity, Identity]]) -> None:
    rules = KeptOut.load(store)
    folders = []
    for folder in rules.folders:
        moved_to = relocated_folder(folder, pairs)
        holds_songs = KeptOut((folder,), longer_than_minutes=0, speech=False).song_ids(store)
        folders += [folder] if holds_songs or not moved_to else []
        folders += [moved_to] if moved_to else []
    replace(rules, folders=tuple(dict.fromkeys(folders))).save(store)
