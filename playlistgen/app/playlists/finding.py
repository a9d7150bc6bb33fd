"""Finding the songs that another player's paths name, also those from another computer or system."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from playlistgen.app.library import Library
from playlistgen.app.recordings import Found, Matcher
from playlistgen.domain import Identity, is_here, real_path, unquoted_path
from playlistgen.files.playlist_reading import PlaylistEntry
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
