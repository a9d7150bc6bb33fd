"""Finding an export's songs. Those whose very files are not here become offline songs, as if they had gone missing.

So the same joining follows, whether the music is scanned before the restore or after it.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence

from playlistgen.app.archive import format
from playlistgen.app.recordings import Matcher, Signs, add_unseen_song, change_links
from playlistgen.domain import Identity, Link, Tags, one_line, unquoted_path
from playlistgen.files.text import LONGEST_TAG
from playlistgen.store import MOST_CANDIDATES, Store


def unquoted(path: str) -> str:
    return unquoted_path(path).replace("\0", "")


def _path(song: format.SongRecord) -> str:
    """Empty for a song that another player only streamed."""
    return unquoted(f"{song.folder.rstrip('/')}/{song.path}") if song.path != "." else ""


def _tags(song: format.SongRecord, corrected: Collection[str]) -> Tags:
    """As in its file. Version 2 does not say what a corrected tag was."""
    shown = {"title": song.title, "artist": song.artist, "album": song.album}
    in_file = [song.file_tags.get(name, "" if name in corrected else text) for name, text in shown.items()]
    title, artist, album = (one_line(text)[:LONGEST_TAG] for text in in_file)
    return Tags(title, song.duration, artist, album, start=song.start, end=song.end)


def _is_its_file(wanted: Identity, signs: Signs) -> bool:
    if signs.whole_file:
        return False
    never_read = not (wanted.fingerprint or signs.song.fingerprint)
    is_alike = signs.is_same or (wanted.titles[0], wanted.duration) == (signs.song.titles[0], signs.song.duration)
    return signs.same_bytes or (never_read and is_alike and wanted.paths[0] in signs.song.paths)


def _same_files(store: Store, songs: Sequence[format.SongRecord]) -> dict[int, Identity]:
    """No song is given out twice, so each of several copies finds its own."""
    matcher = Matcher(store)
    pairs = []
    for song in songs:
        titles, artists = [one_line(song.title)], [one_line(song.artist)]
        wanted = Identity(
            [_path(song)], titles, artists, one_line(song.album), song.duration, song.start, one_line(song.fingerprint)
        )
        twins = store.identities.with_fingerprint(wanted.fingerprint)
        are_all_there = wanted.fingerprint and len(twins) < MOST_CANDIDATES
        candidates = matcher.compared(wanted, twins) if are_all_there else matcher.candidates(wanted)
        pairs += [
            ((signs.path, bool(signs.title), not song.hidden), song.id, signs.song)
            for signs in candidates
            if _is_its_file(wanted, signs)
        ]
    found: dict[int, Identity] = {}
    taken = set()
    for _, theirs, ours in sorted(pairs, key=lambda pair: pair[0], reverse=True):
        if theirs not in found and ours.id not in taken:
            found[theirs] = ours
            taken.add(ours.id)
    return found


def restore_songs(store: Store, archive: format.Archive, taught: Collection[int]) -> tuple[dict[int, int], list[int]]:
    """Returns our id for each of the file's, and the songs that were added."""
    found = _same_files(store, archive.songs)
    corrected = {record.song: record.tags for record in archive.corrections}
    ids = {theirs: ours.id for theirs, ours in found.items()}
    missing = defaultdict(list)  # by file
    for song in archive.songs:
        if song.id in found:
            store.files.add_earlier_place(found[song.id].file_id, _path(song))
        else:
            missing[song.file, _path(song), one_line(song.fingerprint)].append(song)
    for (_, path, fingerprint), songs in missing.items():
        tracks = [_tags(song, corrected.get(song.id, ())) for song in songs]
        listed = any(song.id in taught and not song.hidden for song in songs)
        ids |= zip([song.id for song in songs], add_unseen_song(store, path, fingerprint, tracks, listed), strict=True)
    for song in archive.songs:
        if song.sketch and not store.identities.sketch(ids[song.id]):
            store.identities.save_sketch(ids[song.id], song.sketch)
    store.songs.backdate({ids[song.id]: song.added for song in archive.songs if song.added})
    decided = {link.pair for link in store.recordings.links()}
    links = (
        Link(ids[each.songs[0]], ids[each.songs[1]], each.kind, each.evidence, one_line(each.reason))
        for each in archive.links
    )
    change_links(store, [], [link for link in links if link.pair not in decided])
    return ids, [ids[song.id] for songs in missing.values() for song in songs]
