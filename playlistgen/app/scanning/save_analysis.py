"""Storing what the analysis of one song found."""

from collections.abc import Callable

import numpy as np

from playlistgen.audio.features.facets import DESCRIPTOR_VERSION, values_of
from playlistgen.domain import Floats, Song, Status
from playlistgen.files.timeouts import holds_anything, within_reach
from playlistgen.files.worker_pool import Answer
from playlistgen.store import Store

# Two albums pad the same recording differently.
_COPY_LENGTH_SECONDS = 3.0
# A lossy copy lies within one of these distances of its original, and other songs seldom do.
_COPY_DISTANCES = {"Texture": 1.6, "Rhythm": 3.0}
_MOST_COMPARISONS = 2


def save_analysis(store: Store, song: Song, answer: Answer, same: Callable[[Song, Song], bool]) -> None:
    """`same` listens to two songs and says whether they are one recording."""
    if answer.trouble and not within_reach(song.path):
        _set_offline(store, song)
        return
    original = None if answer.vector is None else _original(store, song, answer.vector, answer.fingerprint, same)
    with store.transaction():
        if answer.fingerprint:
            store.files.set_fingerprint(song.id, answer.fingerprint)
        if answer.vector is None:
            status = Status.UNANALYSABLE if answer.trouble == "unanalysable" else Status.FAILED
            store.songs.set_status(song.id, status, answer.reason, DESCRIPTOR_VERSION)
            if answer.trouble == "unreachable":
                store.files.read_again(song.id)
            return
        store.descriptors.save(song.id, DESCRIPTOR_VERSION, answer.vector)
        store.songs.set_measures(song.id, answer.tempo, answer.loudness)
        store.songs.set_status(song.id, Status.READY, "", DESCRIPTOR_VERSION)
        if original:
            store.songs.link(song.id, original)


def _set_offline(store: Store, song: Song) -> None:
    """With its whole music folder if that is away, so that its other songs need not time out one by one."""
    store.files.set_online(store.files.of_songs([song.id]), False)
    for folder in store.files.folders():
        if song.path.is_relative_to(folder.path) and not holds_anything(folder.path):
            store.files.set_online(store.files.online_in(folder.id), False)


def _original(
    store: Store, song: Song, vector: Floats, fingerprint: str, same: Callable[[Song, Song], bool]
) -> int | None:
    """The id of another copy of the song's recording."""
    prints = dict(store.songs.possible_copies(song.id, fingerprint, _COPY_LENGTH_SECONDS))
    ids, others = store.descriptors.with_ids(prints, DESCRIPTOR_VERSION)
    if not ids or others.shape[1] != len(vector):
        return None
    gaps = [np.linalg.norm((others - vector)[:, values_of(f)], axis=1) / most for f, most in _COPY_DISTANCES.items()]
    distances = np.min(gaps, axis=0)
    for row in np.argsort(distances)[:_MOST_COMPARISONS].tolist():
        # The fingerprint covers only a file's opening, so the descriptors must agree too.
        if prints[ids[row]] == fingerprint != "" and np.allclose(others[row], vector, rtol=0.01, atol=0.05):
            return int(ids[row])
        for other in store.songs.get([ids[row]]) if distances[row] < 1 else ():
            if other.playable and same(song, other):
                return other.id
    return None
