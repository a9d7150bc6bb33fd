"""A song's words, from an .lrc file beside it or from its tags."""

import os
import re
from pathlib import Path

from playlistgen.domain import Lyrics, is_here, long_path, one_line
from playlistgen.files.tags.raw import read_raw_tags
from playlistgen.files.text import read_text

LARGEST_BYTES = 2**20
MOST_LINES = 2000
_TIME = re.compile(r"\[(\d{1,4}):(\d\d?)(?:[.:,](\d{1,3}))?\]\s*")
_WORD_TIME = re.compile(r"<\d+:\d+(?:[.:]\d+)?>")
_OFFSET = re.compile(r"(?i)\[offset:\s*([-+]?\d{1,7})\s*\]")
# Such as [ar:Artist] and [encoding:utf-8], but not [Chorus: both].
_HEADING = re.compile(r"\[((?i:ar|ti|al|au|by|re|ve|id|la|length|offset|tool)|#|[a-z_]+(?=:\S)):.*\]")


def parse_lyrics(text: str) -> Lyrics:
    early = int(offset[1]) / 1000 if (offset := _OFFSET.search(text)) else 0.0
    timed: list[tuple[float, str]] = []
    plain = []
    latest: list[float] = []  # the times of the last line that had any
    for line in map(str.strip, text[:LARGEST_BYTES].splitlines()[:MOST_LINES]):
        times = []
        at = 0
        while stamp := _TIME.match(line, at):  # a refrain is written once, with all its times
            times.append(int(stamp[1]) * 60 + int(stamp[2]) + float(f"0.{stamp[3] or 0}") - early)
            at = stamp.end()
        if len(timed) >= MOST_LINES or _HEADING.fullmatch(line):
            continue
        words = " ".join(one_line(_WORD_TIME.sub("", line[at:])).split())[:500]
        plain.append(words)
        latest = times or latest
        if times or words:  # a line without a time, such as a translation, goes with the one above it
            timed += [(time, words) for time in latest or [min(0.0, -early)]]
    if latest:
        timed = sorted(timed, key=lambda pair: pair[0])[:MOST_LINES]
        return Lyrics(tuple(words for _, words in timed), tuple(time for time, _ in timed))
    return Lyrics(tuple("\n".join(plain).strip().splitlines()))


def read_lyrics(path: Path, encoding: str) -> Lyrics:
    """Timed ones are preferred."""
    wanted = (f"{path.stem}.lrc".casefold(), f"{path.name}.lrc".casefold())
    beside = [path.with_name(name) for name in os.listdir(long_path(path.parent)) if name.casefold() in wanted]
    texts = [
        read_text(file, encoding)
        for file in beside
        if is_here(file) and long_path(file).stat().st_size <= LARGEST_BYTES
    ]
    raw = read_raw_tags(path, encoding)
    texts += [raw.first(name) for name in ("SYLT", "USLT", "©LYR", "LYRICS", "UNSYNCEDLYRICS", "WM/LYRICS")]
    found = [lyrics for text in texts if (lyrics := parse_lyrics(text)).lines]
    return max(found, key=lambda lyrics: bool(lyrics.times), default=Lyrics())
