"""Storing the songs that were found in one file and their analysis, and knowing a file again at another path."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from playlistgen.app.catalog.tag_vectors import save_tag_vectors
from playlistgen.app.recordings.joining import Joiner
from playlistgen.audio.features.facets import ANALYSER
from playlistgen.domain import FeatureSource, Song, Status, Tags, shared_names
from playlistgen.files.timeouts import holds_anything, within_reach
from playlistgen.files.walk import FoundFile, title_from_name
from playlistgen.files.worker_pool import Answer
from playlistgen.store import NEVER_READ, SET_ASIDE, Folder, KnownFile, Store

# Tags at the end of a file shift the estimate of an MP3's length a little.
_LEEWAY_SECONDS = 1.0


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


def same_audio(known: KnownFile, fingerprint: str, duration: float) -> bool:
    return known.fingerprint == fingerprint != "" and abs(known.duration - duration) <= _LEEWAY_SECONDS


class MissingFiles:
    """Files that are not where they were: by fingerprint or, if never analysed, by size and time."""

    def __init__(self, files: Iterable[KnownFile]) -> None:
        self._files: dict[object, list[KnownFile]] = defaultdict(list)
        self.claimed: set[int] = set()
        for file in files:
            self.add(file)

    def add(self, file: KnownFile) -> None:
        if file.size != SET_ASIDE:
            self._files[file.fingerprint or (file.size, file.modified_ns)].append(file)

    def has(self, fingerprint: str) -> bool:
        return bool(self._files.get(fingerprint))

    def claim(self, found: FoundFile, fingerprint: str, duration: float) -> KnownFile | None:
        """The file that `found` used to be. Each is given out once."""

        def shared_ending(file: KnownFile) -> tuple[int, bool]:
            return shared_names(file.relative, found.relative), not file.hidden

        for key in (fingerprint, (found.size, found.modified_ns)):
            candidates = self._files.get(key, [])
            if fitting := [file for file in candidates if abs(file.duration - duration) <= _LEEWAY_SECONDS]:
                candidates.remove(origin := max(fitting, key=shared_ending))
                self.claimed.add(origin.id)
                return origin
        return None


@dataclass(frozen=True)
class FileChange:
    folder: Folder
    found: FoundFile
    known: KnownFile | None

    @property
    def path(self) -> Path:
        return self.folder.path / self.found.relative

    @property
    def tags_only(self) -> bool:
        """The file is as it was, and only its tags are read again."""
        return self.known is not None and (self.known.size, self.known.modified_ns) == self.found[1:3]


def total_duration(answer: Answer) -> float:
    return sum(tags.duration for tags in answer.tags)


def save_placeholder(store: Store, change: FileChange) -> None:
    """It is listed by its name, offline. The first scan after its download reads it."""
    relative = change.found.relative
    file_id = store.files.save(None, change.folder.id, relative, NEVER_READ, 0, "")
    store.tags.save(None, file_id, change.path, relative, Tags(title_from_name(change.path), 0.0))
    store.files.set_online([file_id], False)


def _overlap(song: Song, tags: Tags) -> float:
    """The share of their time that two stretches of a file have in common."""
    shared = min(song.start + song.duration, tags.start + tags.duration) - max(song.start, tags.start)
    return shared / max(song.duration + tags.duration - shared, 1e-9)


def _songs_before(earlier: Sequence[Song], listed: Sequence[Tags]) -> list[Song | None]:
    """For each song that a file lists now, the one that it was. A track is known by where it lies, not its number."""
    if len(earlier) == 1:
        return [*earlier] if len(listed) == 1 else [None] * len(listed)
    before: list[Song | None] = [None] * len(listed)
    for song in earlier:
        place = max(
            range(len(listed)),
            key=lambda place: (
                _overlap(song, listed[place]) > 0 and listed[place].title == song.title,
                _overlap(song, listed[place]),
            ),
        )
        shared = _overlap(song, listed[place])
        if shared > (0 if listed[place].title == song.title else 0.5):
            before[place] = max(song, before[place] or song, key=lambda each: _overlap(each, listed[place]))
    return before


def hide_if_untaught(store: Store, file_id: int) -> None:
    """The songs of a file that is gone for good are listed, as offline, only if they have a history."""
    if not store.recordings.taught(store.songs.of_files([file_id])):
        store.files.hide([file_id])


def save_file(store: Store, change: FileChange, answer: Answer, known: KnownFile | None) -> None:
    """`known` is the file that had the same audio before, here or elsewhere."""
    files = store.files
    songs = store.songs
    found = change.found
    folder = change.folder
    if answer.is_video and not songs.in_file(folder.id, found.relative):  # noted, so that it is not opened again
        files.save(None, folder.id, *found[:3], "")
        return
    if not answer.tags and known and known == change.known:
        # It may be half copied or unreadable for now, so what is known of it stays.
        for song_id in songs.in_file(folder.id, found.relative):
            songs.set_status(song_id, Status.FAILED, answer.reason, ANALYSER)
        if answer.trouble != "unreachable":
            files.save(known.id, folder.id, *found[:3], known.fingerprint)
        return
    if known:
        files.vacate(folder.id, found.relative, known.id)
    fingerprint = known.fingerprint if known and change.tags_only else answer.fingerprint
    file_id = files.save(known.id if known else None, folder.id, *found[:3], fingerprint)
    earlier = songs.as_stored(songs.of_files([file_id]))
    listed = answer.tags or [Tags(title_from_name(change.path), 0.0)]
    unchanged = bool(known and (change.tags_only or same_audio(known, answer.fingerprint, total_duration(answer))))
    if unchanged and len(listed) == 1 < len(earlier):  # only the sheet is gone, and its tracks still hold
        for song in earlier:
            store.tags.save_again(song.id)
        return
    were = _songs_before(earlier, listed)
    for song in set(earlier).difference(were):
        hide_if_untaught(store, files.set_aside(song.id))
    song_ids = []
    for tags, before in zip(listed, were, strict=True):
        song_ids.append(
            song_id := store.tags.save(before.id if before else None, file_id, change.path, found.relative, tags)
        )
        if answer.trouble:
            songs.set_status(song_id, Status.FAILED, answer.reason, ANALYSER)
            if answer.trouble == "unreachable":
                files.read_again(song_id)
        elif (
            before
            and unchanged
            and (before.start, before.end) == (tags.start, tags.end)
            and _is_analysed(before, change)
        ):
            save_tag_vectors(store, [song_id])
        elif before:
            songs.set_status(song_id, Status.PENDING)
    Joiner(store).note_listed(song_ids)


def _is_analysed(song: Song, change: FileChange) -> bool:
    return song.status is Status.READY or (change.tags_only and song.status is Status.UNANALYSABLE)
