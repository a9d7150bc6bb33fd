"""Storing what the analysis of one song found."""

import os

import numpy as np

from playlistgen.app.listing import SAME_LENGTH_SECONDS
from playlistgen.audio.facets import DESCRIPTOR_VERSION
from playlistgen.audio.workers import Answer
from playlistgen.domain import Floats, Song, Status
from playlistgen.store import Store


def store_analysis(store: Store, song: Song, answer: Answer) -> None:
    if answer.trouble == "unreachable" and not os.path.exists(song.path):
        store.files.set_online(store.files.of_song(song.id), False)
        return
    with store.transaction():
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
        _link_copies(store, song, answer.vector)


def _link_copies(store: Store, song: Song, vector: Floats) -> None:
    """The fingerprint covers only a file's opening, so the descriptors must agree too."""
    for other_id, recording in store.songs.possible_copies(song.id, SAME_LENGTH_SECONDS):
        other = store.descriptors.of([other_id], DESCRIPTOR_VERSION)
        if len(other) and np.allclose(other[0], vector, rtol=0.01, atol=0.05):
            store.songs.set_recording(song.id, recording)
            return
