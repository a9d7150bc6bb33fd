"""Joining the songs that are one recording.

Two songs whose files are both here are joined by their audio alone. A recording that has no file here is *lost*, and
joins the one song that its tags or its place point to, unless the sound says otherwise.
"""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import islice

import numpy as np

from playlistgen.app.catalog.tag_vectors import save_tag_vectors
from playlistgen.app.recordings.matcher import Matcher, Signs, same_format
from playlistgen.audio.features.facets import SOUND
from playlistgen.domain import DIFFERENT_BELOW, Identity, Link, LinkEvidence, LinkKind, Tags, facet_slices
from playlistgen.store import MOST_CANDIDATES, Store

SAME, DOUBT, DIFFERENT, DIVIDED = LinkKind
TAGS, AUDIO, _ = LinkEvidence

_SAME_FROM = 0.9  # of the waveforms' correlation. Lossy copies keep the waveform, and another mix some of it
_PADDING_SECONDS = 3.0  # two albums pad the same recording differently
_CONVERSION_SECONDS = 0.2  # how much an encoder changes the length
# A lossy copy lies within one of these distances of its original, and other songs seldom do.
_COPY_DISTANCES = {"Texture": 1.6, "Rhythm": 3.0}
_SURELY_A_COPY = 0.6  # of both of them
_MOST_HEARD = 8
_STRENGTH = list(LinkEvidence).index

# How alike the waveforms of two songs are, or None if that cannot be heard.
Compare = Callable[[Identity, Identity], float | None]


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


def _other_end(link: Link, song: Identity) -> int:
    return link.other_id if link.song_id == song.id else link.song_id


class Joiner:
    """`hear` and `seek` may listen, so they only return links, which `store` then keeps."""

    def __init__(self, store: Store, listen: Compare = lambda song, other: None) -> None:
        self._store = store
        self._matcher = Matcher(store)
        self._listen = listen

    def note_listed(self, song_ids: Sequence[int]) -> None:
        """Joins each to the very same file under another path, and has songs that may be it looked for again."""
        table = self._store.identities
        for song in table.get(song_ids):
            if table.any_sought():
                table.set_sought([signs.song.id for signs in self._matcher.candidates(song)], False)
            if song.tracks < len(twin_ids := table.with_fingerprint(song.fingerprint)) < MOST_CANDIDATES * song.tracks:
                twins = [signs for signs in self._matcher.compared(song, twin_ids) if signs.same_bytes]
                for twin in [
                    signs.song for signs in twins if signs.title is not False and signs.song.tracks == song.tracks
                ][:1]:
                    # An instrumental can have the same opening and length, so that is left for the analysis to hear.
                    is_the_file = twin.titles[0] == song.titles[0] and twin.duration == song.duration
                    self.store([Link(song.id, twin.id, SAME, AUDIO if is_the_file else TAGS)])
                    if is_the_file:
                        self._store.songs.copy_analysis(song.id, twin.id)
                        save_tag_vectors(self._store, [song.id])

    def hear(self, song_id: int) -> list[Link]:
        """For a song that is here: its copies by their sound, and whether those that were joined by tags are copies."""
        links = []
        for song in self._store.identities.get([song_id]):
            known = self._links(song)
            unheard = {id_ for id_, link in known.items() if link.kind is SAME and link.evidence is TAGS}
            by_sound, described_alike = self._by_sound(song)
            candidates = self._matcher.candidates(song, [*by_sound, *unheard])
            likely = [
                signs
                for signs in candidates
                if signs.is_same or signs.song.id in unheard or (signs.doubt and signs.length)
            ]
            likely += [
                signs for id_ in by_sound for signs in candidates if signs.song.id == id_ and signs not in likely
            ]
            joined = {song.recording} if not unheard else set()
            for signs in islice(self._undecided(likely, known), _MOST_HEARD):
                other = signs.song
                if other.recording not in joined or other.id in unheard:
                    link = _as_heard(song, signs, self._listen(song, other), other.id in described_alike)
                    if link is None and other.id in unheard and other.present:
                        link = Link(song.id, other.id, SAME if signs.by_tags else DIFFERENT, AUDIO)
                    links += [link] if link else []
                    joined.update([other.recording] if link and link.kind is SAME else [])
        return links

    def seek(self, song_id: int, by_sound: bool = False) -> list[Link]:
        """For a song whose file is away: the song that it has become, or those that it may have."""
        return [link for song in self._store.identities.get([song_id]) for link in self._seek(song, by_sound)]

    def _seek(self, song: Identity, by_sound: bool) -> Iterator[Link]:
        known = self._links(song)
        guesses = {id_ for id_, link in known.items() if link.kind is SAME and link.evidence is TAGS}
        is_lost = bool(self._store.recordings.without_a_file([song.id]))
        if not (is_lost or guesses):
            return
        sounding, described_alike = self._by_sound(song) if by_sound and is_lost else ([], set())
        candidates = list(self._undecided(self._matcher.candidates(song, [*sounding, *guesses]), known))
        here = [signs for signs in candidates if signs.song.present]
        for signs in candidates:
            if signs.same_bytes and not signs.whole_file and not signs.song.present:
                yield Link(song.id, signs.song.id, SAME, TAGS)
        for signs in here:
            if is_lost and signs.whole_file and signs.is_same and not signs.song.start:
                yield Link(song.id, signs.song.id, DIVIDED, TAGS)
                return
        here = [signs for signs in here if not signs.whole_file]
        likely = [signs for signs in here if signs.is_same or (signs.doubt and signs.length)]
        likely += [signs for id_ in sounding for signs in here if signs.song.id == id_ and signs not in likely]
        for signs in likely[:_MOST_HEARD] if by_sound else ():
            if link := _as_heard(song, signs, self._listen(song, signs.song), signs.song.id in described_alike):
                here.remove(signs)
                yield link
                if link.kind is SAME:
                    return
        if is_lost:
            yield from self._by_tags(song, here)
        else:
            yield from _better_guess(song, here, guesses)

    def _by_tags(self, song: Identity, candidates: Sequence[Signs]) -> Iterator[Link]:
        sure = [signs for signs in candidates if signs.is_same and not _by_name_alone(song, signs)]
        found = self._matcher.choose(sure)
        doubts = found.doubts or [(signs.song.id, signs.doubt) for signs in candidates if signs.doubt][:3]
        if found.song_ids:
            yield Link(song.id, found.song_ids[0], SAME, TAGS)
        elif doubts:
            yield from (Link(song.id, id_, DOUBT, TAGS, reason) for id_, reason in doubts)
        elif not song.fingerprint:  # it was moved and retagged before any of its audio was read
            table = self._store.identities
            twins = [other for other in table.get(table.as_long_as(song, 1e-4)) if other.present]
            if len(twins) == 1 and twins[0].id > song.id:
                yield Link(song.id, twins[0].id, DOUBT, TAGS, "it is exactly as long")

    def _links(self, song: Identity) -> dict[int, Link]:
        return {_other_end(link, song): link for link in self._store.recordings.links([song.id])}

    @staticmethod
    def _undecided(candidates: Sequence[Signs], known: dict[int, Link]) -> Iterator[Signs]:
        decided = {id_ for id_, link in known.items() if link.evidence is not TAGS or link.kind is DIVIDED}
        return (signs for signs in candidates if signs.song.id not in decided)

    def _by_sound(self, song: Identity) -> tuple[list[int], set[int]]:
        """The songs that are worth hearing for all their tags, and those that the descriptors alone show to be copies.

        The descriptors now and then miss a copy, and a song from a backup has none. So where there is a history to
        find or to share, it also tries songs that are as long as a conversion would be.
        """
        table = self._store.identities
        recordings = self._store.recordings
        distances = self._distances(song)
        near = [id_ for id_, (best, _) in distances.items() if best < 1][:2]
        taught = recordings.taught(distances)
        wanted = taught if song.present else distances.keys() - taught
        as_long = table.get(wanted.intersection(table.as_long_as(song, _CONVERSION_SECONDS))) if wanted else []
        if song.present:
            lost = recordings.without_a_file(other.id for other in as_long)
            further = {other.id for other in as_long if other.id in lost or not same_format(song, other)}
        else:
            further = {other.id for other in as_long if other.present and not table.was_known_with(other, song)}
        described_alike = {id_ for id_, (_, worst) in distances.items() if worst < _SURELY_A_COPY}
        tries = [id_ for id_ in distances if id_ in further]
        is_described = bool(tries) and distances[tries[0]][0] < math.inf
        return near + tries[: 3 if is_described else _MOST_HEARD], described_alike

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

    def store(self, links: Sequence[Link]) -> None:
        """Those that are new, and that neither stronger evidence nor the listener has spoken against."""
        recordings = self._store.recordings
        for link in links:
            with self._store.transaction():
                around = recordings.links(recordings.copies([link.song_id]))
                of = recordings.of({*link.pair, *(id_ for old in around for id_ in old.pair)})
                ends = {of.get(id_) for id_ in link.pair}
                between = [old for old in around if {of[id_] for id_ in old.pair} == ends]
                if None not in ends and not any(_stands_against(old, link) for old in between):
                    if link.kind is DIVIDED:
                        self._pass_on(link.song_id, link.other_id)
                    change_links(self._store, [], [link])
                if link.kind is DIVIDED:
                    self._store.files.hide(self._store.files.of_songs([link.song_id]))

    def _pass_on(self, whole_id: int, first_track_id: int) -> None:
        store = self._store
        tracks = store.songs.of_files(store.files.of_songs([first_track_id]))
        store.recordings.pass_on(whole_id, tracks)
        store.playlists.expand(whole_id, tracks)
        save_tag_vectors(store, store.tags.follow_corrections(store.recordings.copies(tracks)))


def _as_heard(song: Identity, signs: Signs, likeness: float | None, described_alike: bool) -> Link | None:
    """None where the sound leaves it open."""
    other = signs.song
    if likeness is None:  # as for a song whose file went before it was sketched
        is_copy = described_alike and signs.title is not False
        return Link(song.id, other.id, SAME, AUDIO) if is_copy else None
    if likeness >= _SAME_FROM:
        return Link(song.id, other.id, SAME, AUDIO)
    if signs.same_bytes:  # such as an instrumental with the same intro
        return Link(song.id, other.id, DIFFERENT, AUDIO)
    if likeness >= DIFFERENT_BELOW or (described_alike and signs.by_tags):  # such as a remaster
        return None
    if signs.by_tags:
        return Link(song.id, other.id, DOUBT, AUDIO, "it has the same tags and length, but sounds different")
    return Link(song.id, other.id, DIFFERENT, AUDIO) if signs.is_same or signs.doubt else None


def _by_name_alone(song: Identity, signs: Signs) -> bool:
    """A file's name and length are all that an untagged conversion has, but they prove nothing of a tagged song."""
    both_were_read = bool(song.fingerprint and signs.song.fingerprint) and not signs.same_bytes
    tags_differ = not signs.title or signs.artist is False
    return both_were_read and tags_differ and any((*song.artists, *signs.song.artists))


def _better_guess(song: Identity, candidates: Sequence[Signs], guesses: Collection[int]) -> Iterator[Link]:
    """A song that was taken for its namesake on another album goes to the one on its own, once that turns up."""
    earlier = [signs for signs in candidates if signs.song.id in guesses]
    if earlier and not any(signs.album or signs.place or signs.same_bytes for signs in earlier):
        better = (signs for signs in candidates if signs.by_tags and signs.album and song.album)
        for signs in islice((signs for signs in better if signs.song.recording != song.recording), 1):
            yield from (Link(song.id, old.song.id, DIFFERENT, AUDIO) for old in earlier)
            yield Link(song.id, signs.song.id, SAME, TAGS)


def _stands_against(old: Link, new: Link) -> bool:
    """`old` lies between the same two recordings, or within the one that holds both ends of `new`."""
    if old.pair == new.pair:
        only_retagged = old.kind is SAME and new.evidence is TAGS
        return old[2:] == new[2:] or only_retagged or _STRENGTH(old.evidence) > _STRENGTH(new.evidence)
    if old.kind is DIVIDED:
        return True
    return old.kind is not SAME and new.kind is SAME and _STRENGTH(old.evidence) > _STRENGTH(new.evidence)
