"""Bringing in another player's library: its stars, counts, dates and playlists."""

import os
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from playlistgen.app.library import Library, unused_name
from playlistgen.app.playlists.finding import NO_SUCH_FILE, SAME_LENGTH_SECONDS, FileFinder
from playlistgen.domain import (
    MOST_FOREIGN_SONGS,
    ForeignLibrary,
    ForeignSong,
    InputError,
    PastUse,
    counted,
    one_line,
    search_key,
    shown_path,
    unquoted_path,
)
from playlistgen.files.players import read_itunes, read_rhythmbox, root_element
from playlistgen.files.playlist_reading import MOST_ENTRIES, PlaylistEntry
from playlistgen.store import Identity, PlaylistState, Store, read_strawberry

LIBRARY_SUFFIXES = (".xml", ".db", ".itl", ".musicdb", ".sqlite")
_SQLITE = b"SQLite format 3\0"
_APPLES_OWN = (b"hdfm", b"hfma")


class _MadePlaylist(msgspec.Struct):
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


def read_foreign_library(path: Path) -> ForeignLibrary | None:
    """None for a file that is no player's library, and may be a playlist. Its kind is told from its contents."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        opening = file.read(len(_SQLITE))
    if opening == _SQLITE:
        return read_strawberry(path)
    if opening.startswith(_APPLES_OWN):
        advice = "In iTunes or Music, choose File > Library > Export Library, and import that XML file"
        raise InputError(f"{shown_path(path)} is in Apple’s own format. {advice}.")
    root = root_element(path)
    if root == "rhythmdb-playlists":
        raise InputError(f"{shown_path(path)} holds only Rhythmbox’s playlists. Import the rhythmdb.xml beside it.")
    if reader := {"plist": read_itunes, "rhythmdb": read_rhythmbox}.get(root):
        return reader(path)
    if (
        path.suffix.lower() in LIBRARY_SUFFIXES
        and root.rpartition(":")[2].lower() != "playlist"
        and b"#EXTM3U" not in opening
    ):
        players = "iTunes, Music, Rhythmbox, Strawberry or Clementine"
        raise InputError(f"{shown_path(path)} is damaged, or is no library of {players}, and no XSPF playlist.")
    return None


def usual_library_files() -> dict[str, Path]:
    """Of the players that are on this computer."""
    places = {
        "iTunes": ("Music/iTunes/iTunes Music Library.xml", "Music/iTunes/iTunes Library.xml", "Music/Library.xml"),
        "Rhythmbox": (".local/share/rhythmbox/rhythmdb.xml",),
        "Strawberry": (
            ".local/share/strawberry/strawberry/strawberry.db",
            "AppData/Local/Strawberry/Strawberry/strawberry.db",
        ),
        "Clementine": (".config/Clementine/clementine.db", "Library/Application Support/Clementine/clementine.db"),
    }
    return {
        player: Path.home() / path
        for player, own in places.items()
        for path in own
        if os.path.isfile(Path.home() / path)
    }


def _is_another(own: Identity, song: ForeignSong) -> bool:
    """Only the end of its path is the same, as with "Greatest Hits/01.mp3"."""
    same_path = unquoted_path(song.location).casefold().endswith(own.relative.casefold())
    same_length = not song.seconds or abs(own.duration - song.seconds) <= SAME_LENGTH_SECONDS
    same_artist = search_key(own.artist) == search_key(song.artist)
    return not (same_path or same_length or same_artist or search_key(own.title) == search_key(song.title))


class _Matcher:
    def __init__(self, library: Library, folder: Path) -> None:
        self._finder = FileFinder(library, folder)
        self._songs = {song.id: song for song in library.store.songs.identities()}
        self._by_name: dict[tuple[str, str], list[Identity]] = defaultdict(list)
        for song in self._songs.values():
            self._by_name[search_key(song.title), search_key(song.artist)].append(song)

    def match(self, song: ForeignSong) -> int | Path | str:
        """Our song; or a music file that the library lacks; or the reason why it has neither."""
        found = self._finder.find(PlaylistEntry(song.location, round(song.seconds) or None, is_uri=True))
        if isinstance(found, list) and len(found) == 1 and _is_another(self._songs[found[0]], song):
            found = NO_SUCH_FILE
        if isinstance(found, list):
            if len(found) == 1 and (song.start is None or song.start < SAME_LENGTH_SECONDS):
                return found[0]
            nearest = min(found, key=lambda id_: abs(self._songs[id_].start - (song.start or 0)))
            if abs(self._songs[nearest].start - (song.start or 0)) <= SAME_LENGTH_SECONDS:
                return nearest
            found = "it is a track of a CUE sheet that is not in use here"
        return self._by_tags(song) or found

    def _by_tags(self, song: ForeignSong) -> int | None:
        """For a file that was renamed or converted since."""
        namesakes = self._by_name.get((search_key(one_line(song.title)), search_key(one_line(song.artist))), [])
        fitting = [
            own for own in namesakes[:100] if song.artist and abs(own.duration - song.seconds) <= SAME_LENGTH_SECONDS
        ]
        fitting = [own for own in fitting if search_key(own.album) == search_key(song.album)] or fitting
        return fitting[0].id if fitting and len({search_key(own.album) for own in fitting}) == 1 else None


def _together(one: PastUse, other: PastUse) -> PastUse:
    """For a song that the other player lists twice."""
    return PastUse(
        max(one.rating or 0, other.rating or 0) or None,
        one.loved or other.loved,
        one.plays + other.plays,
        one.skips + other.skips,
        min(filter(None, (one.added, other.added)), default=None),
        max(filter(None, (one.played, other.played)), default=None),
    )


def _made_playlists(stored: object) -> list[_MadePlaylist]:
    return msgspec.convert(stored, list[_MadePlaylist])


def _bring_playlists(store: Store, source: str, playlists: Sequence[tuple[str, list[int]]]) -> list[_MadePlaylist]:
    """One that an earlier import made follows the other player, unless it has been changed or deleted here."""
    imports = [row for row in store.ratings.imports() if row.source == source]
    earlier = {made.name: made for row in imports for made in _made_playlists(row.playlists)}
    names: set[str] = set()
    changes = []
    for given_name, song_ids in playlists:
        names.add(name := unused_name(given_name, names.__contains__))
        if made := earlier.get(name):
            state = store.playlists.state(made.id)
            if state.name and state.song_ids == made.song_ids != song_ids:
                store.playlists.put(made.id, state._replace(song_ids=song_ids))
                changes.append(_MadePlaylist(name, made.id, song_ids, made.song_ids))
        elif store.playlists.song_ids(store.playlists.named(name) or 0) != song_ids:  # as after restoring a backup
            playlist_id = store.playlists.put(None, PlaylistState(unused_name(name, store.playlists.named), song_ids))
            changes.append(_MadePlaylist(name, playlist_id, song_ids, None))
    return changes


def move_in(library: Library, foreign: ForeignLibrary, folder: Path) -> MovedIn:
    """`folder` is where its file lies. Importing again counts nothing twice."""
    if len(foreign.songs) > MOST_FOREIGN_SONGS:
        raise InputError(f"A library can be imported with at most {MOST_FOREIGN_SONGS:,} songs.")
    for name, places in foreign.playlists:
        if len(places) > MOST_ENTRIES:
            raise InputError(
                f"Nothing is imported: the playlist “{name[:200]}” has more than {MOST_ENTRIES:,} entries."
            )
    matcher = _Matcher(library, folder)
    matches = [matcher.match(song) for song in foreign.songs]
    result = MovedIn(foreign.player)
    for song, match in zip(foreign.songs, matches, strict=True):
        if isinstance(match, int):
            result.uses[match] = _together(result.uses[match], song.use) if match in result.uses else song.use
        else:
            name = " – ".join(filter(None, [song.artist, song.title])) or unquoted_path(song.location)
            cause = match if isinstance(match, str) else "its folder has not been added to the library"
            result.unmatched.append((one_line(name)[:500] or "A song", cause))
    if unlisted := [match.parent for match in matches if isinstance(match, Path)]:
        with suppress(ValueError):  # on several drives
            common = Path(os.path.commonpath(unlisted))
            result.unlisted_folder = common if common != common.parent else None
    playlists = [
        (name, song_ids)
        for name, places in foreign.playlists
        if (song_ids := [match for place in places if isinstance(match := matches[place], int)])
    ]
    result.playlists = len(playlists)
    store = library.store
    with store.transaction():
        before = store.ratings.imported_from(foreign.identity)
        news = {id_: use for id_, use in result.uses.items() if use != before.get(id_, PastUse())}
        if (made := _bring_playlists(store, foreign.identity, playlists)) or news:
            result.import_id = store.ratings.add_import(
                foreign.identity, foreign.player, news, msgspec.to_builtins(made)
            )
    return result


def has_imports(library: Library) -> bool:
    return bool(library.store.ratings.imports())


def undo_import(library: Library, import_id: int | None = None) -> str:
    """The latest, without an id. A playlist that was changed since stays. Returns what to tell the listener."""
    store = library.store
    with store.transaction():
        rows = [row for row in store.ratings.imports() if import_id in (None, row.id)]
        if not rows:
            raise InputError("There is no import of a library to undo.")
        changed = 0
        for made in _made_playlists(rows[-1].playlists):
            if (state := store.playlists.state(made.id)).song_ids != made.song_ids:
                changed += bool(state.name)
            else:
                restored = PlaylistState(None, []) if made.before is None else state._replace(song_ids=made.before)
                store.playlists.put(made.id, restored)
                store.playlists.forget_steps(made.id)
        store.ratings.remove_import(rows[-1].id)
    kept = f" Kept: {counted(changed, 'playlist')} that you have changed since." if changed else ""
    return f"The import from {rows[-1].player} is undone.{kept}"
