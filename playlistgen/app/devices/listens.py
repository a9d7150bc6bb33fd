"""Taking in what was heard on a device, each listen once, even if its clock is wrong. Its logs are only read."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

from playlistgen.app.devices.device import Device
from playlistgen.app.library.library import Library
from playlistgen.app.recordings.logs import FIRST_TIME, add_logs
from playlistgen.domain import InputError, LoggedListen, LoggedTrack, Song, long_path
from playlistgen.files.listening_logs import read_logs
from playlistgen.files.spelling import caseless

_LOGS = (".scrobbler*.log", "scrobbler.log", ".rockbox/playback*.log")
_ZONE_SECONDS, _AHEAD_SECONDS = 86_400, 300
_MOST_REMEMBERED = 200_000
_OF_A_SKIP, _OF_A_SONG = 10, 200  # seconds, where the log does not say


def _logged(library: Library, folder: Path) -> Iterator[list[LoggedListen]]:
    """A player keeps its log at the top of its drive, which may be above the music."""
    for place in (folder, folder.parent):
        for path in sorted(path for pattern in _LOGS for path in long_path(place).glob(pattern)):
            with suppress(InputError, OSError):  # an empty or damaged log must not stop the sync
                yield from read_logs(path, library.encoding, lambda share: None)


def _digests(listens: Sequence[LoggedListen]) -> Iterator[str]:
    """A player without a clock writes the very same line for each play of a song, so they are counted."""
    seen = Counter[LoggedListen]()
    for listen in listens:
        seen[listen] += 1
        facts = (listen.track, listen.heard, listen.ended, round(listen.at - listen.zone_shift), seen[listen])
        yield blake2b(repr(facts).encode(), digest_size=6).hexdigest()


def _redated(listens: Sequence[LoggedListen], earliest: float, now: float) -> list[LoggedListen]:
    """Those with a time that cannot be true are laid end to end, up to now."""
    redated = []
    end = now
    for listen in reversed(listens):
        if not earliest <= listen.at <= now + _AHEAD_SECONDS:
            end -= listen.heard or (_OF_A_SKIP if listen.ended == "skipped" else listen.track.seconds or _OF_A_SONG)
            listen = listen._replace(at=end)
        redated.append(listen)
    return redated[::-1]


def _as_in_the_library(listen: LoggedListen, copies: Mapping[str, Song]) -> LoggedListen:
    """A log may name a copy by its path on the device."""
    if not (song := copies.get(caseless("/".join(listen.track.path.split("/")[-3:])))):
        return listen
    path = "" if song.is_part_of_a_file else str(song.path)
    return listen._replace(track=LoggedTrack(song.artist, song.title, song.album, song.duration, path))


def take_in_listens(library: Library, device: Device, copies: Mapping[str, Song]) -> int:
    """`copies` are by their caseless names on the device. Returns how many listens were added."""
    # Lines without a date count as read only while their log keeps them, since the next log may have the very same.
    settings = {True: "heard on devices", False: f"heard on {device.mark}"}
    known = {is_dated: library.preference(name, list[str]()) for is_dated, name in settings.items()}
    read = {True: dict.fromkeys(known[True]), False: {}}
    undated = set(known[False])
    earliest = max(device.added_at - _ZONE_SECONDS, FIRST_TIME) if device.synced_at else FIRST_TIME
    new = []
    for listens in _logged(library, device.path):
        has_clock = len({listen.at for listen in listens}) > 1 or any(listen.at > _ZONE_SECONDS for listen in listens)
        fresh = []
        for listen, digest in zip(listens, _digests(listens), strict=True):
            if digest not in read[True] and digest not in undated and (listen.track.title or listen.track.path):
                fresh.append(_as_in_the_library(listen, copies))
            read[has_clock][digest] = None
        new.append(_redated(fresh, earliest, library.now()))
    with library.batch():
        for is_dated, name in settings.items():
            if (digests := list(read[is_dated])[-_MOST_REMEMBERED:]) != known[is_dated]:
                library.set_preference(name, digests)
        return add_logs(library.store, new, lambda text: None, is_import=False).added if any(new) else 0
