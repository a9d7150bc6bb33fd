"""Finding the songs that another player's paths and playlists name, also those from another computer."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from playlistgen.app.library.library import Library
from playlistgen.app.recordings.matcher import Found, Matcher
from playlistgen.domain import (
    Identity,
    InputError,
    Song,
    is_here,
    one_line,
    real_path,
    search_key,
    shown_path,
    unquoted_path,
)
from playlistgen.files.playlists import PlaylistEntry, read_playlist
from playlistgen.files.spelling import Speller
from playlistgen.files.text import ENCODING_ADVICE, known_encoding
from playlistgen.files.walk import is_music

NO_SUCH_FILE = "no such file is in the library"
_LONGEST_PATH = 4096 * 3  # every byte escaped


class Named(NamedTuple):
    """What an entry's location may mean."""

    paths: list[str]
    trouble: str = ""  # why it names no file


def _spellings(entry: PlaylistEntry) -> list[str]:
    """The paths that an entry may mean, the likeliest first."""
    text = entry.location.removeprefix('"').removesuffix('"')
    text, is_file_uri = re.subn(r"(?i)^file:(//(localhost)?(?=[/\\]|[a-z]:))?", "", text)
    unescaped = unquoted_path(text)
    paths = [unescaped, text] if is_file_uri or entry.is_uri or text.startswith("./") else [text, unescaped]
    paths += [path.replace("\\", "/") for path in paths]
    return list(dict.fromkeys(re.sub(r"^/(?=[A-Za-z]:/)", "", path) for path in paths if "\0" not in path))


def _is_local(path: str) -> bool:
    """Merely asking about a network path would contact its server."""
    return not re.match(r"[/\\]{2}", path)


class FileFinder:
    """For the entries of a file that lies in `folder`."""

    def __init__(self, library: Library, folder: Path) -> None:
        self._store = library.store
        self._matcher = Matcher(library.store)
        self._speller = Speller(own.path for own in library.store.files.folders())
        self._folders = list(dict.fromkeys([str(real_path(folder)), os.path.abspath(folder)]))

    def named(self, entry: PlaylistEntry) -> Named:
        if not entry.location or len(entry.location) > _LONGEST_PATH:
            return Named([], "it names no file")
        if re.match(r'(?i)"?(?!file:)[a-z][a-z0-9+.-]+://', entry.location):
            return Named([], "it is a remote address, and those are never opened")
        spellings = _spellings(entry)
        here = [os.path.normpath(os.path.join(folder, path)) for path in spellings for folder in self._folders]
        return Named(list(dict.fromkeys([*here, *spellings])))

    def file_here(self, named: Named) -> Path | None:
        """The music file on this computer that it names."""
        paths = (path for path in named.paths if os.path.isabs(path) and _is_local(path))
        return next(
            (real_path(path) for path in paths if is_music(os.path.basename(path)) and is_here(Path(path))), None
        )

    def songs_at(self, path: str) -> list[int]:
        return self._store.identities.at(path)

    def find(self, entry: PlaylistEntry) -> list[int] | Path | str:
        """Its songs; or a music file that the library lacks; or the reason why it has neither."""
        named = self.named(entry)
        if song_ids := next(filter(None, map(self.songs_at, named.paths)), None):
            return song_ids
        if file := self.file_here(named):
            file = self._speller.as_known(file)
            return self.songs_at(str(file)) or file
        if named.trouble:
            return named.trouble
        # The line with its title is free text, so it can speak for a song, but never against one.
        artist, _, title = entry.title.partition(" - ")
        plain = Identity(named.paths, duration=entry.seconds or 0.0, start=entry.start)
        found = self._listed(plain._replace(titles=[title], artists=[artist]), by_tags=True) if title else Found([])
        found = found if found.song_ids else self._listed(plain, by_tags=False)
        return found.song_ids or (found.doubts[0][1] if found.doubts else NO_SUCH_FILE)

    def _listed(self, wanted: Identity, by_tags: bool) -> Found:
        candidates = [signs for signs in self._matcher.candidates(wanted) if signs.by_tags or not by_tags]
        found = self._matcher.choose([signs for signs in candidates if all(self._store.songs.shown([signs.song.id]))])
        return found._replace(song_ids=self._store.songs.shown(found.song_ids))

    def sheet_at(self, entry: PlaylistEntry) -> Path | None:
        """The CUE sheet on this computer that the entry names."""
        paths = (os.path.join(folder, path) for path in _spellings(entry) for folder in self._folders)
        sheets = (path for path in paths if path.lower().endswith(".cue") and _is_local(path))
        return next((real_path(path) for path in sheets if is_here(Path(path))), None)


@dataclass(frozen=True)
class Import:
    name: str
    song_ids: list[int]
    unresolved: list[tuple[str, str]]  # each entry, and why
    added: list[Path]  # files that were not in the library before


def _without_sheets(entries: Sequence[PlaylistEntry], finder: FileFinder, encoding: str) -> Iterator[PlaylistEntry]:
    """A CUE sheet stands for its music files."""
    for entry in entries:
        files = []
        if entry.location.lower().rstrip('"').endswith(".cue") and (sheet := finder.sheet_at(entry)):
            from playlistgen.files.cue import files_of, read_sheet  # it brings the decoders with it

            with suppress(InputError, OSError):
                files = files_of(read_sheet(sheet, encoding), sheet)
        yield from [entry._replace(location=str(file), is_uri=False) for file in files] or [entry]


def _named_track(entry: PlaylistEntry, tracks: Sequence[Song]) -> Song | None:
    """The one track of an album in one file that the entry's start, title or length tells."""
    if (start := entry.start) is not None:
        return min(tracks, key=lambda track: abs(track.start - start))
    if entry.seconds and abs(entry.seconds - sum(track.duration for track in tracks)) <= 2:
        return None
    title = search_key(entry.title)
    titled = [track for track in tracks if re.search(rf"(^|- |\. ){re.escape(search_key(track.title))}$", title)]
    timed = [track for track in titled or tracks if entry.seconds and abs(track.duration - entry.seconds) <= 1]
    return titled[0] if len(titled) == 1 else timed[0] if len(timed) == 1 and title else None


class _Images:
    """Albums in one file, which other players name once for each track."""

    def __init__(self, library: Library, found: Sequence[object]) -> None:
        self._library = library
        self._times_named = Counter(ids[0] for ids in found if isinstance(ids, list))
        self._turns = Counter[int]()
        self._tracks: dict[int, list[Song]] = {}

    def tracks_for(self, entry: PlaylistEntry, song_ids: list[int]) -> list[int] | str:
        """Or the reason why the entry adds none."""
        first = song_ids[0]
        if first not in self._tracks:
            self._tracks[first] = self._library.songs_by_id(song_ids)
        turn = self._turns[first]
        self._turns[first] += 1
        if track := _named_track(entry, self._tracks[first]):
            return [track.id]
        if self._times_named[first] % len(song_ids) == 0:
            return [song_ids[turn % len(song_ids)]]
        return (
            "it does not say which track of this file it means, so the whole album is listed once" if turn else song_ids
        )


def resolve(library: Library, path: Path, encoding: str | None = None) -> Import:
    """Music files that it names and the library lacks are listed in the library, to be analysed by the next scan."""
    encoding = known_encoding(encoding) if encoding else library.encoding
    finder = FileFinder(library, path.parent)
    entries = list(_without_sheets(read_playlist(path, encoding), finder, encoding))
    found = {entry: finder.find(entry) for entry in dict.fromkeys(entries)}
    if added := list(dict.fromkeys(file for file in found.values() if isinstance(file, Path))):
        library.new_scan(added).run(analyse=False)
        found = {entry: finder.find(entry) for entry in found}
    images = _Images(library, [found[entry] for entry in entries])
    song_ids = []
    unresolved = []
    for entry in entries:
        result = found[entry]
        if isinstance(result, list) and len(result) > 1:
            result = images.tracks_for(entry, result)
        if isinstance(result, list):
            song_ids += result
            continue
        cause = result if isinstance(result, str) else "its file could not be read"
        if cause == NO_SUCH_FILE and not entry.location.isascii():
            cause += f". {ENCODING_ADVICE.removesuffix('.')}"
        unresolved.append((one_line(entry.location or entry.title)[:500] or "An entry", cause))
    return Import(shown_path(path.stem), song_ids, unresolved, added)
