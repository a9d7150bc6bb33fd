"""Bringing in another player's library: its stars, counts, dates and playlists."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from playlistgen.app.library.library import Library
from playlistgen.app.library.names import unused_name
from playlistgen.app.playlists.importing import NO_SUCH_FILE, FileFinder
from playlistgen.app.recordings.joining import Joiner, add_unseen_song
from playlistgen.app.recordings.matcher import Found, Matcher
from playlistgen.domain import (
    MOST_FOREIGN_SONGS,
    ChangeKind,
    ForeignLibrary,
    ForeignSong,
    Identity,
    InputError,
    Link,
    LinkEvidence,
    LinkKind,
    PastUse,
    Tags,
    counted,
    one_line,
    shown_path,
    unquoted_path,
)
from playlistgen.files.playlists import MOST_ENTRIES, PlaylistEntry
from playlistgen.files.text import LONGEST_TAG
from playlistgen.store import ImportedItem, ImportRow, PlaylistState, Store


class MadePlaylist(msgspec.Struct):
    """Stored with the import."""

    name: str  # in the other player, with a number if it has several of that name
    id: int
    song_ids: list[int]
    before: list[int] | None  # None if the import made it


@dataclass
class MovedIn:
    player: str
    import_id: int | None = None  # None if it held nothing new
    uses: dict[int, PastUse] = field(default_factory=dict)
    playlists: int = 0
    unmatched: list[tuple[str, str]] = field(default_factory=list)  # each song, and why
    doubts: int = 0  # how many of those can be settled by hand
    unlisted_folder: Path | None = None  # holds files that are on this computer but not in the library

    def __str__(self) -> str:
        uses = self.uses.values()
        brought = [
            counted(sum(use.rating is not None for use in uses), "rating"),
            counted(sum(use.plays for use in uses), "play"),
            *([f"{loved:,} loved"] if (loved := sum(use.loved > 0 for use in uses)) else []),
            counted(self.playlists, "playlist"),
        ]
        text = f"From {self.player}: {counted(len(uses), 'song')} matched, with {', '.join(brought)}."
        if uses and self.import_id is None:
            text += " All of that was here already."
        return f"{text} {counted(len(self.unmatched), 'song')} not matched." if self.unmatched else text


def _hash(facts: object) -> bytes:
    return hashlib.blake2b(ascii(facts).encode(), digest_size=16).digest()


def _item(song: ForeignSong) -> int:
    """How the other player lists it, by which it is known again in a later export."""
    return int.from_bytes(_hash((song.location, song.start, song.title, song.artist, round(song.seconds)))[:7])


def _tag(text: str) -> str:
    return one_line(text)[:LONGEST_TAG]


class _Songs:
    """Ours, for each of the other player's."""

    def __init__(self, library: Library, foreign: ForeignLibrary, folder: Path) -> None:
        self._store = library.store
        self._finder = FileFinder(library, folder)
        self._matcher = Matcher(library.store)
        self._songs = foreign.songs
        self._known: dict[int, list[int]] = {}  # what an earlier import took each item for
        for row in self._store.imports.all():
            own = defaultdict(list)
            for song_id, item, _ in self._store.imports.items(row.id):
                own[item].append(song_id)
            self._known |= own
        self.unlisted: list[Path] = []  # files that are on this computer but not in the library
        self.causes: dict[int, str] = {}  # of being unmatched, by place
        with self._store.long_snapshot():
            self.found = [self._find(place, song) for place, song in enumerate(foreign.songs)]
        surely_found = {id_ for found in self.found if not found.on_other_album for id_ in found.song_ids}
        for place, found in enumerate(self.found):
            if found.on_other_album and found.song_ids[0] in surely_found and not foreign.songs[place].hidden:
                self.found[place] = Found(
                    [], [(found.song_ids[0], "it has the same title, artist and length, on another album")]
                )
                self.causes[place] = self._in_doubt(*self.found[place].doubts[0])

    def _find(self, place: int, song: ForeignSong) -> Found:
        known = self._known.get(_item(song), [])
        if known and all(self._store.songs.shown(known)):
            return Found(known)
        named = self._finder.named(PlaylistEntry(song.location, is_uri=True))
        wanted = Identity(
            named.paths, [_tag(song.title)], [_tag(song.artist)], _tag(song.album), song.seconds, song.start
        )
        found = self._matcher.find(wanted)
        if not found.song_ids and (file := self._finder.file_here(named)):
            found = self._matcher.find(wanted._replace(paths=[str(file)]))  # it may lie behind a link
        if not found.listed:
            self.causes[place] = (found.doubts and self._in_doubt(*found.doubts[0])) or named.trouble or NO_SUCH_FILE
            if (file := self._finder.file_here(named)) and not self._finder.songs_at(str(file)):
                self.unlisted.append(file)
                self.causes[place] = "its folder has not been added to the library"
        return Found(known) if known else found

    def _in_doubt(self, song_id: int, reason: str) -> str:
        return "".join(
            f"in doubt, since {reason} ({shown_path(song.path)})" for song in self._store.songs.get([song_id])
        )

    def hold(self, places: Iterable[int]) -> None:
        """Gives each a hidden song, which keeps its history until its music turns up or the listener settles it.

        So does one that was found on another album, which may yet prove to be a namesake.
        """
        for place in places:
            song = self._songs[place]
            path = next(reversed(self._finder.named(PlaylistEntry(song.location, is_uri=True)).paths), "")
            title = _tag(song.title) or _tag(os.path.basename(path))
            tags = Tags(title, song.seconds, _tag(song.artist), _tag(song.album), start=song.start or 0.0)
            (song_id,) = add_unseen_song(self._store, path, "", [tags], listed=False)
            found = self.found[place]
            links = [Link(song_id, id_, LinkKind.SAME, LinkEvidence.TAGS) for id_ in found.song_ids]
            links += [Link(song_id, id_, LinkKind.DOUBT, LinkEvidence.TAGS, why) for id_, why in found.doubts]
            Joiner(self._store).store(links)
            self._store.identities.set_sought([song_id])
            self.found[place] = Found([song_id])


def _in_force(store: Store, source: str) -> dict[int, list[ImportedItem]]:
    """What a library last said of each recording."""
    said: dict[int, list[ImportedItem]] = {}
    for row in store.imports.all():
        if row.source == source:
            said |= _by_recording(store, store.imports.items(row.id))
    return said


def _by_recording(store: Store, items: Sequence[ImportedItem]) -> dict[int, list[ImportedItem]]:
    recordings = store.recordings.of({item.song_id for item in items})
    grouped = defaultdict(list)
    for item in items:
        grouped[recordings[item.song_id]].append(item)
    return grouped


def _is_later_state(pairs: Sequence[tuple[ImportedItem, ImportedItem]]) -> bool:
    """Of one library: it lists its songs as it did, and its counts have only risen."""

    def listed_alike(before: ImportedItem, now: ImportedItem) -> bool:
        if before.use.added and now.use.added:
            return before.use.added == now.use.added
        return before.item in (0, now.item)

    fallen = sum(now.use.plays < before.use.plays for before, now in pairs)
    return 2 * sum(listed_alike(*pair) for pair in pairs) >= len(pairs) > 50 * fallen


def _shares_a_past(pairs: Sequence[tuple[ImportedItem, ImportedItem]]) -> bool:
    """As when one library was made from the other."""
    played = [before.use.played == now.use.played for before, now in pairs if before.use.played and now.use.played]
    return 2 * sum(played) >= len(played) > 0


def _source(
    store: Store, foreign: ForeignLibrary, digest: str, items: dict[int, list[ImportedItem]]
) -> tuple[str, str]:
    """Which library it is, and its lineage. Only iTunes says; the others are known by what they hold."""
    earlier = store.imports.all()
    for row in earlier:
        if digest == row.digest or foreign.identity == row.source:
            return row.source, row.lineage
    source = lineage = foreign.identity or f"{foreign.player} {digest}"
    for row in {row.source: row for row in earlier}.values():
        said = _in_force(store, row.source)
        pairs = [(max(said[key], key=_plays), max(own, key=_plays)) for key, own in items.items() if key in said]
        if row.player == foreign.player and not foreign.identity and _is_later_state(pairs):
            return row.source, row.lineage
        if _shares_a_past(pairs):
            lineage = row.lineage
    return source, lineage


def _plays(item: ImportedItem) -> int:
    return item.use.plays


def _made_playlists(stored: object) -> list[MadePlaylist]:
    return msgspec.convert(stored, list[MadePlaylist])


def _same_songs(store: Store, one: Sequence[int], other: Sequence[int]) -> bool:
    recordings = store.recordings.of({*one, *other})
    return list(filter(None, map(recordings.get, one))) == list(filter(None, map(recordings.get, other)))


def _bring_playlists(
    store: Store, source: str, playlists: Sequence[tuple[str, list[int]]], only_new: bool
) -> list[MadePlaylist]:
    """One that an earlier import made follows the other player, unless it has been changed or deleted here."""
    imports = [row for row in store.imports.all() if row.source == source]
    earlier = {made.name: made for row in imports for made in _made_playlists(row.playlists)}
    names: set[str] = set()
    changes = []
    for given_name, song_ids in playlists:
        names.add(name := unused_name(given_name, names.__contains__))
        if made := earlier.get(name):
            state = store.playlists.state(made.id)
            is_untouched = state.name and _same_songs(store, state.song_ids, made.song_ids)
            if is_untouched and not only_new and not _same_songs(store, made.song_ids, song_ids):
                store.playlists.put(made.id, state._replace(song_ids=song_ids))
                changes.append(MadePlaylist(name, made.id, song_ids, made.song_ids))
        elif not _same_songs(store, store.playlists.entries(store.playlists.named(name) or 0), song_ids):
            playlist_id = store.playlists.put(None, PlaylistState(unused_name(name, store.playlists.named), song_ids))
            changes.append(MadePlaylist(name, playlist_id, song_ids, None))
    return changes


def _listed(store: Store, song_ids: Iterable[int]) -> list[int]:
    return list(filter(None, store.songs.shown(song_ids)))


def _items(store: Store, songs: Sequence[ForeignSong], found: Sequence[Found]) -> dict[int, list[ImportedItem]]:
    """By recording. A row that the player hides counts only if it shows none for that recording."""

    def of(hidden: bool) -> dict[int, list[ImportedItem]]:
        pairs = (pair for pair in zip(songs, found, strict=True) if pair[0].hidden == hidden)
        items = [ImportedItem(id_, _item(song), song.use) for song, own in pairs for id_ in own.song_ids]
        return _by_recording(store, items)

    return {recording: [max(own, key=_plays)] for recording, own in of(hidden=True).items()} | of(hidden=False)


def _check_limits(foreign: ForeignLibrary) -> None:
    if len(foreign.songs) > MOST_FOREIGN_SONGS:
        raise InputError(f"A library can be imported with at most {MOST_FOREIGN_SONGS:,} songs.")
    for name, places in foreign.playlists:
        if len(places) > MOST_ENTRIES:
            raise InputError(
                f"Nothing is imported: the playlist “{name[:200]}” has more than {MOST_ENTRIES:,} entries."
            )


def _summary(foreign: ForeignLibrary, songs: _Songs) -> MovedIn:
    result = MovedIn(foreign.player)
    for place, (song, found) in enumerate(zip(foreign.songs, songs.found, strict=True)):
        if place not in songs.causes:
            result.uses |= {
                id_: song.use
                for id_ in found.song_ids
                if not (id_ in result.uses and (song.hidden or not any(song.use)))
            }
        elif not song.hidden:
            name = " – ".join(filter(None, [song.artist, song.title])) or unquoted_path(song.location)
            result.unmatched.append((_tag(name) or "A song", songs.causes[place]))
    if songs.unlisted:
        with suppress(ValueError):  # on several drives
            common = Path(os.path.commonpath([file.parent for file in songs.unlisted]))
            result.unlisted_folder = common if common != common.parent else None
    return result


def move_in(library: Library, foreign: ForeignLibrary, folder: Path) -> MovedIn:
    """`folder` is where its file lies. Importing the same file again changes nothing."""
    _check_limits(foreign)
    store = library.store
    songs = _Songs(library, foreign, folder)
    result = _summary(foreign, songs)
    if not result.uses and not any(found.doubts for found in songs.found):
        return result
    in_playlists = {place for _, places in foreign.playlists for place in places}
    digest = _hash((foreign.identity, foreign.songs, foreign.playlists)).hex()
    with store.transaction():
        is_repeat = any(row.digest == digest for row in store.imports.all())
        has_history = {
            place for place, song in enumerate(foreign.songs) if any(song.use._replace(added=None)) and not song.hidden
        }
        if not is_repeat:
            songs.hold(
                place
                for place in sorted(has_history | in_playlists)
                if not songs.found[place].song_ids or songs.found[place].on_other_album
            )
        store.settle()
        items = _items(store, foreign.songs, songs.found)
        source, lineage = _source(store, foreign, digest, items)
        said = _in_force(store, source)
        if is_repeat:
            items = {recording: own for recording, own in items.items() if recording not in said}
        playlists = [
            (name, [id_ for place in places for id_ in songs.found[place].song_ids])
            for name, places in foreign.playlists
        ]
        has_files = [
            any(foreign.songs[place].location.startswith("file:") for place in places)
            for _, places in foreign.playlists
        ]
        playlists = [
            each
            for each, kept in zip(playlists, has_files, strict=True)
            if _listed(store, each[1]) or (kept and each[1])
        ]
        result.playlists = len(playlists)
        made = _bring_playlists(store, source, playlists, only_new=is_repeat)
        if made or any(_uses(own) != _uses(said.get(recording, [])) for recording, own in items.items()):
            row = ImportRow(0, source, foreign.player, msgspec.to_builtins(made), digest, lineage)
            result.import_id = store.imports.add(row, (item for own in items.values() for item in own))
    result.doubts = len(library.doubts())
    return result


def _uses(items: Iterable[ImportedItem]) -> set[PastUse]:
    return {item.use for item in items if any(item.use)}


def has_imports(library: Library) -> bool:
    return bool(library.store.imports.all())


def take_back_import(library: Library, import_id: int) -> str:
    """A playlist that was changed since stays. Returns a sentence about those, if there are any."""
    store = library.store
    with store.transaction():
        rows = [row for row in store.imports.all() if row.id == import_id]
        changed = 0
        for made in _made_playlists(rows[-1].playlists):
            state = store.playlists.state(made.id)
            if not _same_songs(store, state.song_ids, made.song_ids):
                changed += bool(state.name)
            else:
                restored = PlaylistState(None, []) if made.before is None else state._replace(song_ids=made.before)
                store.playlists.put(made.id, restored)
                store.journal.remove(ChangeKind.PLAYLIST, made.id)
        store.imports.remove(rows[-1].id)
    return f"Kept: {counted(changed, 'playlist')} that you have changed since." if changed else ""
