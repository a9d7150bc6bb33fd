"""Writing playlist files."""

import os
from collections.abc import Sequence
from pathlib import Path

from playlistgen.domain import Song, one_line, shown_path


def _location(path: Path) -> str:
    # A name with a line break, or with bytes that are not UTF-8, can only be written as a URI.
    return str(path) if shown_path(path) == str(path) else path.as_uri()


def render_m3u8(songs: Sequence[Song]) -> str:
    lines = ["#EXTM3U"]
    for song in songs:
        caption = f"{song.artist} - {song.title}" if song.artist else song.title
        lines += [f"#EXTINF:{round(song.duration)},{one_line(caption)}", _location(song.path)]
    return "\n".join(lines) + "\n"


def write_atomically(path: Path, content: bytes) -> None:
    """A reader sees the old file or the new one, never a part."""
    partial = path.with_name(f".playlistgen-{os.getpid()}.part")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
