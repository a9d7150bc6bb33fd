"""Other spellings of one path. macOS hands over accents in either Unicode form, and most drives ignore case."""

import os
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from playlistgen.domain import long_path, real_path


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def caseless(path: str | Path) -> str:
    return _composed(str(path)).casefold()


class Speller:
    """It remembers the folders that it has listed, so it is for one batch of paths."""

    def __init__(self, known_folders: Iterable[Path] = ()) -> None:
        self._known_folders = list(known_folders)
        self._listed: dict[Path, dict[str, list[str]]] = {}

    def as_listed(self, path: Path) -> Path:
        """An absolute path, with the case and the form of accents in which its folders list it, as a scan stores it."""
        spelt = Path(path.anchor)
        for name in path.parts[1:]:
            alike = self._names_in(spelt).get(caseless(name), [])
            spelt /= name if name in alike else next((own for own in alike if _is_spelling(spelt, own, name)), name)
        return spelt

    def as_known(self, path: Path) -> Path:
        """Like `as_listed`, but a known folder keeps the spelling by which it is known."""
        path = self.as_listed(path)
        for folder in self._known_folders:
            head = Path(*path.parts[: len(folder.parts)])
            tail = path.parts[len(folder.parts) :]
            if head != folder and caseless(head) == caseless(folder) and _same(head, folder):
                return folder.joinpath(*tail)
        return path

    def _names_in(self, folder: Path) -> dict[str, list[str]]:
        """By their caseless form."""
        if folder not in self._listed:
            try:
                names = os.listdir(long_path(folder))
            except (OSError, ValueError):
                names = []
            alike = self._listed[folder] = {}
            for name in names:
                alike.setdefault(caseless(name), []).append(name)
        return self._listed[folder]


def spellings(path: str | os.PathLike[str], known_folders: Iterable[Path]) -> Iterator[Path]:
    """Those under which a library may know the path, the quickest to find first."""
    yield Path(os.path.abspath(path))
    yield (real := real_path(path))
    yield Speller(known_folders).as_known(real)


def _is_spelling(folder: Path, listed: str, name: str) -> bool:
    return _composed(listed) == _composed(name) or _same(folder / listed, folder / name)


def _same(one: Path, other: Path) -> bool:
    try:
        return long_path(one).samefile(long_path(other))
    except OSError:
        return False
