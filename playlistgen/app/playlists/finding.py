"""Finding the songs that another player's paths name, also those from another computer or system."""

import os
import re
from collections import defaultdict
from pathlib import Path

from playlistgen.app.library import Library
from playlistgen.domain import real_path, unquoted_path
from playlistgen.files.discs import disc_in_name
from playlistgen.files.placeholders import is_here
from playlistgen.files.playlist_reading import PlaylistEntry
from playlistgen.files.spelling import caseless
from playlistgen.files.walk import is_music
from playlistgen.store import SongLocation

SAME_LENGTH_SECONDS = 2
NO_SUCH_FILE = "no such file is in the library"
_LONGEST_PATH = 4096 * 3  # every byte escaped

Names = tuple[str, ...]


def _names_backwards(path: str) -> Names:
    names = caseless(path).replace("\\", "/").split("/")
    return tuple(name for name in reversed(names) if name not in ("", ".", ".."))


def _spellings(entry: PlaylistEntry) -> list[str]:
    """The paths that an entry may mean, the likeliest first."""
    text = entry.location.removeprefix('"').removesuffix('"')
    text, is_file_uri = re.subn(r"(?i)^file:(//(localhost)?(?=[/\\]|[a-z]:))?", "", text)
    unescaped = unquoted_path(text)
    paths = [unescaped, text] if is_file_uri or entry.is_uri or text.startswith("./") else [text, unescaped]
    paths += [path.replace("\\", "/") for path in paths]
    return list(dict.fromkeys(re.sub(r"^/(?=[A-Za-z]:/)", "", path) for path in paths if "\0" not in path))


class FileFinder:
    def __init__(self, library: Library, folder: Path) -> None:
        self._folders = list(dict.fromkeys([str(real_path(folder)), os.path.abspath(folder)]))
        self._by_path: dict[str, list[int]] = defaultdict(list)
        self._files = []
        for song in library.store.songs.locations():
            self._by_path[song.path].append(song.id)
            if len(self._by_path[song.path]) == 1:
                self._files.append((_names_backwards(song.path), song))
        self._branches: dict[Names, dict[str, list[tuple[Names, SongLocation]]]] = {}

    def find(self, entry: PlaylistEntry) -> list[int] | Path | str:
        """Its songs; or a music file that the library lacks; or the reason why it has neither."""
        if not entry.location or len(entry.location) > _LONGEST_PATH:
            return "it names no file"
        if re.match(r'(?i)"?(?!file:)[a-z][a-z0-9+.-]+://', entry.location):
            return "it is a remote address, and those are never opened"
        spellings = _spellings(entry)
        paths = [os.path.normpath(os.path.join(folder, path)) for path in spellings for folder in self._folders]
        for path in paths:
            if path in self._by_path:
                return self._by_path[path]
        for path in paths:
            # Merely asking about a network path would contact its server.
            if not re.match(r"[/\\]{2}", path) and is_music(os.path.basename(path)) and is_here(Path(path)):
                return self._by_path.get(str(real := real_path(path))) or real
        matches: list[SongLocation] = []
        for path in [*paths, *spellings] if len(_names_backwards(spellings[0])) == 1 else spellings:
            if len(matches := self._ending_like(_names_backwards(path), entry.seconds) or matches) == 1:
                return self._by_path[matches[0].path]
        return f"it could be any of {len(matches):,} songs" if matches else NO_SUCH_FILE

    def sheet_at(self, entry: PlaylistEntry) -> Path | None:
        """The CUE sheet on this computer that the entry names."""
        paths = (os.path.join(folder, path) for path in _spellings(entry) for folder in self._folders)
        sheets = (path for path in paths if path.lower().endswith(".cue") and not re.match(r"[/\\]{2}", path))
        return next((real_path(path) for path in sheets if is_here(Path(path))), None)

    def _ending_like(self, names: Names, seconds: int | None) -> list[SongLocation]:
        """The files whose paths share the longest ending with an entry from another computer."""
        files = self._files
        depth = 0
        while depth < len(names):
            if names[:depth] not in self._branches:
                branches = self._branches[names[:depth]] = defaultdict(list)
                for file in files:
                    if len(file[0]) > depth:
                        branches[file[0][depth]].append(file)
            if not (narrower := self._branches[names[:depth]].get(names[depth])):
                break
            files = narrower
            depth = depth + 1
        songs = [song for _, song in files[:1000]] if depth else []
        timed = [song for song in songs if seconds and abs(song.duration - seconds) <= SAME_LENGTH_SECONDS]
        # A name alone, such as "01 Intro.mp3" under another album's folder, proves too little.
        enough = 3 if len(names) > 2 and disc_in_name(names[1]) else 2  # nor does "CD1" say whose it is
        return timed or [song for song in songs if depth >= min(enough, len(names), enough if seconds else song.depth)]
