"""Storing what the analysis of one song found."""

from collections.abc import Callable, Sequence

import numpy as np

from playlistgen.app.catalog import describe_tags
from playlistgen.audio.features.facets import ANALYSER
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
    is_new = song.status is not Status.READY  # otherwise its sound is as before, and its copies are known
    original = _original(store, sound, song, answer, same) if answer.vectors and is_new else None
    with store.transaction():
        if answer.fingerprint:
            store.files.set_fingerprint(song.id, answer.fingerprint)
        if not answer.vectors and not is_new and not song.reason:  # it was analysed once, so it gets a second try
            store.songs.set_status(song.id, Status.READY, answer.reason)
            return
        if not answer.vectors:
            status = Status.UNANALYSABLE if answer.trouble == "unanalysable" else Status.FAILED
            store.songs.set_status(song.id, status, answer.reason, ANALYSER)
            if answer.trouble == "unreachable":
                store.files.read_again(song.id)
            return
        for source in sources:
            if source.name in answer.vectors:
                store.descriptors.save(song.id, source, answer.vectors[source.name])
            elif is_new and not source.from_tags:  # the model is away, and what it heard was of other audio
                store.descriptors.remove(song.id, source)
        if is_new or answer.energy is not None:
            store.songs.set_heard(song.id, answer.heard, answer.energy)
        save_tag_vectors(store, song.id)
        store.songs.set_measures(song.id, answer.tempo, answer.loudness)
        store.songs.set_status(song.id, Status.READY, "", ANALYSER)
        if original:
            store.songs.link(song.id, original)


def save_tag_vectors(store: Store, song_id: int) -> None:
    """Only for songs whose sound is described, so that sound is the first source of every space."""
    for song in store.songs.get([song_id]):
        for source, vector in describe_tags(song).items():
            if vector is None:
                store.descriptors.remove(song_id, source)
            else:
                store.descriptors.save(song_id, source, vector)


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
