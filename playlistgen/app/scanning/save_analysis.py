"""Storing what the analysis of one song found."""

from collections.abc import Sequence

import numpy as np

from playlistgen.app.catalog import save_tag_vectors
from playlistgen.audio.features.facets import ANALYSER
from playlistgen.domain import FeatureSource, Song, Status
from playlistgen.files.timeouts import holds_anything, within_reach
from playlistgen.files.worker_pool import Answer
from playlistgen.store import Store


def save_analysis(store: Store, sources: Sequence[FeatureSource], song: Song, answer: Answer) -> None:
    if answer.trouble and not within_reach(song.path):
        _set_offline(store, song)
        return
    is_new = song.status is not Status.READY  # otherwise its sound is as before
    with store.transaction():
        if answer.fingerprint and not store.files.confirm_fingerprint(song.id, answer.fingerprint):
            store.files.read_again(song.id)
            return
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
                store.descriptors.save(song.id, source, np.array(answer.vectors[source.name], np.float32))
            elif is_new and not source.from_tags:  # the model is away, and what it heard was of other audio
                store.descriptors.remove(song.id, source)
        if is_new or answer.energy is not None:
            store.songs.set_heard(song.id, answer.heard, answer.energy)
        save_tag_vectors(store, [song.id])
        store.identities.save_sketch(song.id, answer.sketch)
        store.songs.set_measures(song.id, answer.tempo, answer.loudness)
        store.songs.set_status(song.id, Status.READY, "", ANALYSER)


def _set_offline(store: Store, song: Song) -> None:
    """With its whole music folder if that is away, so that its other songs need not time out one by one."""
    store.files.set_online(store.files.of_songs([song.id]), False)
    for folder in store.files.folders():
        if song.path.is_relative_to(folder.path) and not holds_anything(folder.path):
            store.files.set_online(store.files.online_in(folder.id), False)
