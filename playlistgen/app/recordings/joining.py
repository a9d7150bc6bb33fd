"""Joining the songs that are one recording.

Two songs whose files are both here are joined by their audio alone. One whose file is away is joined by its tags or
its place too, unless the sound says otherwise.
"""

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

import numpy as np

from playlistgen.app.catalog import save_tag_vectors
from playlistgen.app.recordings.matcher import Matcher, Signs, same_format
from playlistgen.audio.features.facets import SOUND
from playlistgen.domain import Identity, Link, LinkEvidence, LinkKind, Tags, facet_slices
from playlistgen.store import Store

# Lossy copies keep the waveform. Another mix of the same take keeps some of it, and other music none.
SAME_FROM, DIFFERENT_BELOW = 0.9, 0.6
_PADDING_SECONDS = 3.0  # two albums pad the same recording differently
# A lossy copy lies within one of these distances of its original, and other songs seldom do.
_COPY_DISTANCES = {"Texture": 1.6, "Rhythm": 3.0}
_SURELY_A_COPY = 0.6  # of both of them
_CONVERSION_SECONDS = 0.2  # how much an encoder changes the length
_MOST_HEARD = 3
_WHOLE_FILE = "the whole file"  # the reason of a link to its first track
_STRENGTH = list(LinkEvidence).index

# How alike the waveforms of two songs are, or None if that cannot be heard.
Listen = Callable[[Identity, Identity], float | None]


def change_links(store: Store, removed: Collection[Link], added: Collection[Link]) -> None:
    with store.transaction():
        regrouped = store.recordings.change_links(removed, added)
        save_tag_vectors(store, store.tags.follow_corrections(regrouped))


def add_unseen_song(store: Store, path: str, fingerprint: str, tracks: Sequence[Tags], listed: bool) -> list[int]:
    """Songs of one file that a backup or another player knows. They hold their history until their music turns up."""
    file_id, shown_at = store.files.add_unseen(path, fingerprint)
    song_ids = [store.tags.save(None, file_id, shown_at, shown_at.name, tags) for tags in tracks]
    if not listed:
        store.files.hide([file_id])
    return song_ids


class Joiner:
    """Without `listen` it goes by fingerprints, tags and places, and a later look with it may put that right."""

    def __init__(self, store: Store, listen: Listen | None = None) -> None:
        self._store = store
        self._matcher = Matcher(store)
        self._listen = listen

    def join(self, song_id: int) -> None:
        self.store(self.look(song_id))

    def join_new(self, song_ids: Sequence[int]) -> None:
        """Songs that have just been listed. The very same file under another path is not analysed again."""
        table = self._store.identities
        any_away = table.any_away()
        for song in table.get(song_ids):
            if any_away or len(table.with_fingerprint(song.fingerprint)) > song.tracks:
                self.join(song.id)
                twins = self._matcher.compared(song, table.with_fingerprint(song.fingerprint))
                for twin in twins[:1]:
                    if (
                        twin.same_bytes
                        and twin.song.titles[0] == song.titles[0]
                        and twin.song.duration == song.duration
                    ):
                        self._store.songs.copy_analysis(song.id, twin.song.id)
                        save_tag_vectors(self._store, [song.id])

    def join_unseen(self, song_ids: Sequence[int]) -> list[Link]:
        """Songs from a backup. Returns the links of whole files to their tracks, which are for the caller to store."""
        links = (
            [link for song_id in song_ids for link in self.look(song_id)] if self._store.identities.any_here() else []
        )
        self.store([link for link in links if link.reason != _WHOLE_FILE])
        return [link for link in links if link.reason == _WHOLE_FILE]

    def look(self, song_id: int, by_sound: bool = False) -> list[Link]:
        """The song's links as they should be. It may listen, so it is not for use within a transaction."""
        return [link for song in self._store.identities.get([song_id]) for link in self._links_of(song, by_sound)]

    def _links_of(self, song: Identity, by_sound: bool) -> Iterator[Link]:
        known = {sum(link.pair) - song.id: link for link in self._store.recordings.links([song.id])}
        distances = self._distances(song) if by_sound else {}
        to_hear = self._worth_hearing(song, distances) if by_sound else []
        unheard = [id_ for id_, link in known.items() if link.evidence is LinkEvidence.TAGS]
        candidates = self._matcher.candidates(song, [*to_hear, *unheard])
        candidates.sort(key=lambda signs: (signs.is_same, signs.song.id in to_hear), reverse=True)
        heard = 0
        joined: set[int] = set()  # recordings
        for signs in candidates:
            other = signs.song
            if other.id in known and known[other.id].evidence is not LinkEvidence.TAGS:
                continue
            if link := self._whole_and_tracks(song, signs):
                yield from [] if other.id in known else [link]
                continue
            likeness = None
            worth_hearing = signs.is_same or other.id in to_hear or (signs.doubt and signs.length)
            if self._listen and worth_hearing and other.recording not in joined and heard < 2 * _MOST_HEARD:
                heard += 1
                likeness = self._listen(song, other)
            link = _judged(song, signs, likeness, distances.get(other.id), bool(joined))
            if link is None and signs.same_bytes and likeness is not None:
                link = Link(song.id, other.id, LinkKind.DIFFERENT, LinkEvidence.AUDIO)
            if link:
                joined.update([other.recording] if link.kind is LinkKind.SAME else [])
                yield link
        if not (joined or song.present or song.fingerprint):
            yield from self._exactly_as_long(song)

    def _distances(self, song: Identity) -> dict[int, tuple[float, float]]:
        """To the descriptors of songs about as long, by the best facet and by the worst. Nearest first."""
        others = self._store.identities.as_long_as(song, _PADDING_SECONDS)
        distances = dict.fromkeys(others, (math.inf, math.inf))
        ids, vectors = self._store.descriptors.read([song.id, *others], SOUND)
        if song.id in ids and vectors.shape[1] == SOUND.size:
            gaps = vectors - vectors[ids == song.id]
            values = facet_slices(SOUND.facets)
            shares = [np.linalg.norm(gaps[:, values[name]], axis=1) / most for name, most in _COPY_DISTANCES.items()]
            distances |= zip(ids.tolist(), map(tuple, np.sort(shares, axis=0).T.tolist()), strict=True)
        return {id_: distances[id_] for id_ in sorted(others, key=distances.__getitem__)}

    def _worth_hearing(self, song: Identity, distances: Mapping[int, tuple[float, float]]) -> list[int]:
        """Its likeliest copies by the descriptors, which now and then miss one. A history is worth a few more tries."""
        recordings = self._store.recordings
        near = [id_ for id_, (best, _) in distances.items() if best < 1][:2]
        taught = recordings.taught(distances) if song.present else {id_ for id_ in distances if id_ > song.id}
        as_long = taught.intersection(self._store.identities.as_long_as(song, _CONVERSION_SECONDS) if taught else ())
        converted = {other.id for other in self._store.identities.get(as_long) if not same_format(song, other)}
        lost = set(recordings.without_a_file(taught)) if song.present and taught else set()
        return near + [id_ for id_ in distances if id_ in converted or id_ in lost][:_MOST_HEARD]

    def _whole_and_tracks(self, song: Identity, signs: Signs) -> Link | None:
        """From a file that was one song and is away, to the first of the tracks that a CUE sheet has made of it."""
        whole, track = sorted((song, signs.song), key=lambda each: each.tracks)
        if whole.tracks == 1 < track.tracks and not whole.present and not track.start:
            whole_signs = Signs.of(whole, track)
            if whole_signs.whole_file and whole_signs.is_same:
                return Link(whole.id, track.id, LinkKind.SAME, LinkEvidence.AUDIO, _WHOLE_FILE)
        return None

    def _exactly_as_long(self, song: Identity) -> Iterator[Link]:
        """All that is left to know a song by that was moved and retagged before any of its audio was read."""
        twins = [
            other
            for other in self._store.identities.get(self._store.identities.as_long_as(song, 1e-4))
            if other.present
        ]
        if len(twins) == 1 and twins[0].id > song.id:
            yield Link(song.id, twins[0].id, LinkKind.DOUBT, LinkEvidence.TAGS, "it is exactly as long")

    def store(self, links: Sequence[Link]) -> None:
        """Those that are new, and that neither stronger evidence nor the listener has spoken against."""
        recordings = self._store.recordings
        for link in links:
            with self._store.transaction():
                own = set(recordings.copies([link.song_id]))
                theirs = set(recordings.copies([link.other_id]))
                between = [old for old in recordings.links(own) if {*old.pair} & theirs and {*old.pair} & own]
                if not any(_stands_against(old, link) for old in between):
                    if link.reason == _WHOLE_FILE:
                        self._pass_on(link.song_id, link.other_id)
                    change_links(self._store, [], [link])

    def _pass_on(self, whole_id: int, first_track_id: int) -> None:
        store = self._store
        tracks = store.songs.of_files(store.files.of_songs([first_track_id]))
        store.recordings.pass_on(whole_id, tracks[1:])
        store.playlists.expand(whole_id, tracks)
        save_tag_vectors(store, store.tags.follow_corrections(tracks))


def _stands_against(old: Link, new: Link) -> bool:
    """`old` lies between the same two recordings."""
    if old.pair == new.pair:
        only_retagged = old.kind is LinkKind.SAME and new.evidence is LinkEvidence.TAGS
        return old[2:] == new[2:] or only_retagged or _STRENGTH(old.evidence) > _STRENGTH(new.evidence)
    parts_them = old.kind is not LinkKind.SAME and new.kind is LinkKind.SAME
    return parts_them and _STRENGTH(old.evidence) > _STRENGTH(new.evidence)


def _judged(
    song: Identity, signs: Signs, likeness: float | None, distances: tuple[float, float] | None, is_joined: bool
) -> Link | None:
    """`is_joined` says that a likelier candidate has been found to be the song."""
    other = signs.song

    def link(kind: LinkKind, evidence: LinkEvidence, reason: str = "") -> Link:
        return Link(song.id, other.id, kind, evidence, reason)

    one_is_away = not (song.present and other.present)
    described_alike = distances is not None and distances[1] < _SURELY_A_COPY
    if likeness is not None and likeness >= SAME_FROM:
        return link(LinkKind.SAME, LinkEvidence.AUDIO)
    if signs.whole_file or (likeness is not None and signs.same_bytes):  # such as an instrumental with the same intro
        return None
    if signs.same_bytes and (one_is_away or signs.title is not False):
        return link(LinkKind.SAME, LinkEvidence.TAGS)
    if likeness is not None and likeness < DIFFERENT_BELOW and not (described_alike and signs.by_tags):
        if signs.by_tags:
            return link(LinkKind.DOUBT, LinkEvidence.AUDIO, "it has the same tags and length, but sounds different")
        return link(LinkKind.DIFFERENT, LinkEvidence.AUDIO) if signs.is_same or signs.doubt else None
    if song.present == other.present:
        return None
    # A file's name and length are all that an untagged conversion has, but they prove nothing of a tagged song.
    by_name_alone = bool(song.fingerprint and other.fingerprint and likeness is None and not signs.title)
    is_tagged = any((*song.artists, *other.artists))
    if (signs.is_same and not (by_name_alone and is_tagged)) or (
        likeness is None and described_alike and signs.title is not False
    ):
        return None if is_joined else link(LinkKind.SAME, LinkEvidence.TAGS)
    return link(LinkKind.DOUBT, LinkEvidence.TAGS, signs.doubt) if signs.doubt else None
