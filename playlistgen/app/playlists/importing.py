"""Finding the songs that another player's playlist names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from playlistgen.app.library import Library
from playlistgen.app.playlists.finding import NO_SUCH_FILE, FileFinder
from playlistgen.domain import InputError, Song, one_line, search_key, shown_path
from playlistgen.files.playlist_reading import PlaylistEntry, read_playlist
from playlistgen.files.text import ENCODING_ADVICE, known_encoding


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
