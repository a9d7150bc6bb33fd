"""What the listener decides about recordings: which songs are one, and which to forget."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

from playlistgen.app.recordings.joining import change_links
from playlistgen.domain import ChangeKind, InputError, Link, LinkEvidence, LinkKind, Song, counted
from playlistgen.store import Store


class Doubt(NamedTuple):
    lost: Song  # it has a history, and no file
    found: Song
    reason: str


def doubts(store: Store) -> list[Doubt]:
    with store.snapshot():
        links = store.recordings.doubts()
        songs = {song.id: song for song in store.songs.as_stored({id_ for link in links for id_ in link.pair})}
    return [Doubt(songs[link.song_id], songs[link.other_id], link.reason) for link in links]


def _decide(store: Store, added: Sequence[Link], summary: str) -> None:
    pairs = {link.pair for link in added}
    replaced = [link for link in store.recordings.links({pair[0] for pair in pairs}) if link.pair in pairs]
    change_links(store, [], added)
    store.journal.add(ChangeKind.LINKS, summary, [added, replaced])


def same_song(store: Store, song_id: int, other_id: int) -> None:
    """From now on the two share their history."""
    if song_id == other_id:
        raise InputError("That is the same song twice. Choose another.")
    with store.transaction():
        _decide(store, [Link(song_id, other_id, LinkKind.SAME, LinkEvidence.LISTENER)], "joining two songs")


def separate(store: Store, song_id: int, other_id: int) -> None:
    """The two are not one. The first leaves any recording that they share, with what was taught through it."""
    if song_id == other_id:
        raise InputError("That is the same song twice. Choose another.")
    with store.transaction():
        others = [id_ for id_ in store.recordings.copies([other_id]) if id_ != song_id]
        joins = [link for link in store.recordings.links([song_id]) if link.kind is LinkKind.SAME]
        neighbours = sorted(id_ for link in joins for id_ in link.pair if id_ in others)
        bridges = [Link(*pair, LinkKind.SAME, LinkEvidence.TAGS) for pair in pairwise(neighbours)]
        apart = [Link(song_id, id_, LinkKind.DIFFERENT, LinkEvidence.LISTENER) for id_ in others]
        _decide(store, [*apart, *bridges], "parting two songs")


def describe_loss(store: Store, song_ids: Collection[int]) -> str:
    """What forgetting the songs would delete, such as "2 ratings and 41 plays". Empty if nothing."""
    taught = store.recordings.how_taught(store.recordings.without_a_file(song_ids))
    parts = [
        counted(count, one, many)
        for count, one, many in (
            (taught.ratings, "rating", None),
            (taught.plays, "play", None),
            (taught.verdicts, "like or dislike", "likes and dislikes"),
            (taught.bans, "ban", None),
            (taught.playlist_places, "place in a playlist", "places in playlists"),
            (taught.filed, "place on a shelf", "places on shelves"),
            (taught.pins, "pin", None),
            (taught.corrections, "corrected tag", None),
        )
        if count
    ]
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def forget(store: Store, song_ids: Collection[int]) -> int:
    """Deletes the history of those that have no file here, and returns how many they were."""
    with store.transaction():
        lost = store.recordings.without_a_file(song_ids)
        store.recordings.forget(lost)
    return len(lost)
