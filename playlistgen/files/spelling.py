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
        self._listed: dict[Path, dict[str, str]] = {}

    def as_listed(self, path: Path) -> Path:
        """An absolute path, with its accents in the form in which its folders list them, which a scan stores."""
        spelt = Path(path.anchor)
        for name in path.parts[1:]:
            names = {} if name.isascii() else self._names_in(spelt)
            spelt /= names.get(name) or names.get(_composed(name)) or name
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

    def _names_in(self, folder: Path) -> dict[str, str]:
        if folder not in self._listed:
            try:
                names = os.listdir(long_path(folder))
            except (OSError, ValueError):
                names = []
            self._listed[folder] = {_composed(name): name for name in names} | {name: name for name in names}
        return self._listed[folder]


def spellings(path: str | os.PathLike[str], known_folders: Iterable[Path]) -> Iterator[Path]:
    """Those under which a library may know the path, the quickest to find first."""
    yield Path(os.path.abspath(path))
    yield (real := real_path(path))
    yield Speller(known_folders).as_known(real)


def _same(one: Path, other: Path) -> bool:
    try:
        return long_path(one).samefile(long_path(other))
    except OSError:
        return False
