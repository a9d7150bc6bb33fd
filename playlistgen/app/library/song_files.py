"""What is read from a song's files when it is shown. All of it belongs off the window's thread.

The readers are imported late, so that the launch does not wait for their libraries.
"""

from contextlib import suppress
from pathlib import Path

from playlistgen.app.library.library import Library
from playlistgen.domain import Lyrics, PlaylistgenError, Song, is_here, one_line
from playlistgen.files.walk import files_in

_PREVIEWED = 4


def cover_pixels(song: Song, side: int) -> bytes | None:
    """The song's cover as a square of RGBA pixels."""
    from playlistgen.files.covers import read_cover

    return read_cover(song.path, side, song.album)


def cover_file(song: Song) -> Path | None:
    from playlistgen.files.covers import best_cover_file

    return best_cover_file(song.path, song.album)


def lyrics_of(library: Library, song: Song) -> Lyrics:
    """Times count from the song's start, also for a track of a CUE sheet."""
    from playlistgen.files.tags.lyrics import read_lyrics

    try:
        lyrics = read_lyrics(song.path, library.encoding)
    except OSError:
        return Lyrics()
    if not song.is_part_of_a_file:
        return lyrics
    own = [(line, at - song.start) for line, at in zip(lyrics.lines, lyrics.times, strict=False)]
    own = [(line, at) for line, at in own if 0 <= at < song.duration]
    return Lyrics(tuple(line for line, _ in own), tuple(at for _, at in own))


def file_facts(library: Library, song: Song) -> tuple[str, dict[str, str]]:
    """The format, and every tag by its name in the file."""
    from playlistgen.files.tags.raw import read_raw_tags

    if not is_here(song.path):
        return "", {}
    raw = read_raw_tags(song.path, library.encoding)
    return raw.format, {one_line(name): one_line("; ".join(values))[:2000] for name, values in raw.values.items()}


def preview_encoding(library: Library, encoding: str) -> list[str]:
    """A few of the names that depend on "Text in old files", as they would read."""
    from playlistgen.files.cue import songs_in

    names = []
    for song in library.songs_by_id(library.store.tags.with_old_text(_PREVIEWED)):
        with suppress(OSError, PlaylistgenError):
            sheets = {song.path.with_name(found.relative): found.sheets for found in files_in(song.path.parent, "")}
            listed, _ = songs_in(song.path, sheets.get(song.path, ()), encoding)
            tags = min(listed, key=lambda tags: abs(tags.start - song.start))
            names.append(" – ".join(filter(None, [tags.artist, tags.album, tags.title])))
    return names
