"""Storing the songs that were found in one file."""

from dataclasses import dataclass
from itertools import chain, repeat
from pathlib import Path

from playlistgen.app.scanning.moved_files import same_audio
from playlistgen.app.scanning.save_analysis import save_tag_vectors
from playlistgen.audio.features.facets import ANALYSER
from playlistgen.domain import Status, Tags
from playlistgen.files.walk import FoundFile, title_from_name
from playlistgen.files.worker_pool import Answer
from playlistgen.store import NEVER_READ, Folder, KnownFile, Store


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


def save_file(store: Store, change: FileChange, answer: Answer, known: KnownFile | None) -> None:
    """`known` is what the file was before, here or elsewhere."""
    files = store.files
    songs = store.songs
    found = change.found
    folder = change.folder
    if answer.is_video and not songs.in_file(folder.id, found.relative):  # noted, so that it is not opened again
        files.save(None, folder.id, *found[:3], "")
        return
    if not answer.tags and change.known:
        # It may be half copied or unreadable for now, so what is known of it stays.
        for song_id in songs.in_file(folder.id, found.relative):
            songs.set_status(song_id, Status.FAILED, answer.reason, ANALYSER)
        if answer.trouble != "unreachable":
            files.save(change.known.id, folder.id, *found[:3], change.known.fingerprint)
        return
    if known:
        files.vacate(folder.id, found.relative, known.id)
    file_id = files.save(
        known.id if known else None,
        folder.id,
        *found[:3],
        known.fingerprint if known and change.tags_only else answer.fingerprint,
    )
    earlier = songs.get(songs.in_file(folder.id, found.relative))
    listed = answer.tags or [Tags(title_from_name(change.path), 0.0)]
    unchanged = change.tags_only or bool(known and same_audio(known, answer.fingerprint, total_duration(answer)))
    if unchanged and len(listed) == 1 < len(earlier):  # only the sheet is gone, and its tracks still hold
        return
    for song in earlier[len(listed) :]:
        files.set_aside(song.id, folder.id, found.relative)
    for tags, before in zip(listed, chain(earlier, repeat(None)), strict=False):
        song_id = store.tags.save(before.id if before else None, file_id, change.path, found.relative, tags)
        if answer.trouble:
            songs.set_status(song_id, Status.FAILED, answer.reason, ANALYSER)
            if answer.trouble == "unreachable":
                files.read_again(song_id)
        elif before and known and not (unchanged and (before.start, before.end) == (tags.start, tags.end)):
            songs.detach(song_id)
            songs.set_status(song_id, Status.PENDING)
        elif (
            before
            and before.status is not Status.READY
            and not (change.tags_only and before.status is Status.UNANALYSABLE)
        ):
            songs.set_status(song_id, Status.PENDING)
        elif before and before.status is Status.READY:
            save_tag_vectors(store, song_id)
    if len(earlier) == 1 < len(listed):
        store.playlists.expand(earlier[0].id, songs.in_file(folder.id, found.relative))
