"""Knowing a file again at another path."""

from collections import defaultdict
from collections.abc import Iterable

from playlistgen.domain import shared_names
from playlistgen.files.walk import FoundFile
from playlistgen.store import SET_ASIDE, KnownFile

# Tags at the end of a file shift the estimate of an MP3's length a little.
_LEEWAY_SECONDS = 1.0


def same_audio(known: KnownFile, fingerprint: str, duration: float) -> bool:
    return known.fingerprint == fingerprint != "" and abs(known.duration - duration) <= _LEEWAY_SECONDS


class MissingFiles:
    """Files that are not where they were: by fingerprint or, if never analysed, by size and time."""

    def __init__(self, files: Iterable[KnownFile]) -> None:
        self._files: dict[object, list[KnownFile]] = defaultdict(list)
        self.claimed: set[int] = set()
        for file in files:
            self.add(file)

    def add(self, file: KnownFile) -> None:
        if file.size != SET_ASIDE:
            self._files[file.fingerprint or (file.size, file.modified_ns)].append(file)

    def has(self, fingerprint: str) -> bool:
        return bool(self._files.get(fingerprint))

    def claim(self, found: FoundFile, fingerprint: str, duration: float) -> KnownFile | None:
        """The file that `found` used to be. Each is given out once."""

        def shared_ending(file: KnownFile) -> tuple[int, bool]:
            return shared_names(file.relative, found.relative), not file.hidden

        for key in (fingerprint, (found.size, found.modified_ns)):
            candidates = self._files.get(key, [])
            if fitting := [file for file in candidates if abs(file.duration - duration) <= _LEEWAY_SECONDS]:
                candidates.remove(origin := max(fitting, key=shared_ending))
                self.claimed.add(origin.id)
                return origin
        return None
