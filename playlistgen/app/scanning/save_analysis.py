"""Storing what the analysis of one song found."""

from collections.abc import Callable, Sequence

import numpy as np

from playlistgen.domain import FeatureSource, Song, Status, facet_slices
from playlistgen.files.timeouts import holds_anything, within_reach
from playlistgen.files.worker_pool import Answer
from playlistgen.store import Store

# Two albums pad the same recording differently.
_COPY_LENGTH_SECONDS = 3.0
# A lossy copy lies within one of these distances of its original, and other songs seldom do.
_COPY_DISTANCES = {"Texture": 1.6, "Rhythm": 3.0}
_MOST_COMPARISONS = 2


def save_analysis(
    store: Store, sources: Sequence[FeatureSource], song: Song, answer: Answer, same: Callable[[Song, Song], bool]
) -> None:
    """`same` compares the waveforms of two songs and says whether they are one recording."""
    if answer.trouble and not within_reach(song.path):
        _set_offline(store, song)
        return
    sound = sources[0]
    original = _original(store, sound, song, answer, same) if answer.vectors else None
    with store.transaction():
        if answer.fingerprint:
            store.files.set_fingerprint(song.id, answer.fingerprint)
        if not answer.vectors:
            status = Status.UNANALYSABLE if answer.trouble == "unanalysable" else Status.FAILED
            store.songs.set_status(song.id, status, answer.reason, sound.version)
            if answer.trouble == "unreachable":
                store.files.read_again(song.id)
            return
        for source in sources:
            store.descriptors.save(song.id, source, answer.vectors[source.name])
        store.songs.set_measures(song.id, answer.tempo, answer.loudness)
        store.songs.set_status(song.id, Status.READY, "", sound.version)
        if original:
            store.songs.link(song.id, original)


def _set_offline(store: Store, song: Song) -> None:
    """With its whole music folder if that is away, so that its other songs need not time out one by one."""
    store.files.set_online(store.files.of_songs([song.id]), False)
    for folder in store.files.folders():
        if song.path.is_relative_to(folder.path) and not holds_anything(folder.path):
            store.files.set_online(store.files.online_in(folder.id), False)


def _original(
    store: Store, sound: FeatureSource, song: Song, answer: Answer, same: Callable[[Song, Song], bool]
) -> int | None:
    """The id of another copy of the song's recording."""
    vector = answer.vectors[sound.name]
    fingerprints = dict(store.songs.possible_copies(song.id, answer.fingerprint, _COPY_LENGTH_SECONDS))
    ids, others = store.descriptors.read(fingerprints, sound)
    if not len(ids) or others.shape[1] != len(vector):
        return None
    values = facet_slices(sound.facets)
    gaps = [np.linalg.norm((others - vector)[:, values[name]], axis=1) / most for name, most in _COPY_DISTANCES.items()]
    distances = np.min(gaps, axis=0)
    for row in np.argsort(distances)[:_MOST_COMPARISONS].tolist():
        other_id = int(ids[row])
        # The fingerprint covers only a file's opening, so the descriptors must agree too.
        same_opening = fingerprints[other_id] == answer.fingerprint != ""
        if same_opening and np.allclose(others[row], vector, rtol=0.01, atol=0.05):
            return other_id
        if distances[row] < 1 and any(other.playable and same(song, other) for other in store.songs.get([other_id])):
            return other_id
    return None
