"""The licences of everything in the bundle, gathered from the packages that it came from."""

import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib.metadata import distributions
from pathlib import Path

from bundling import ROOT, WORK, output_of
from bundling.pruning import Entry

NAME = "THIRD-PARTY-NOTICES.txt"
_PREFACE = """playlistgen is free software under the GNU General Public License, version 3 or later.
This bundle also holds the works below, unchanged but for the removal of unused files and debugging symbols.
Each one's source is published by its makers under the version given, and by Debian for Debian's packages.

- libVLC and its plug-ins are by VideoLAN, under the LGPL 2.1 or later; some plug-ins are under the GPL 2 or later.
- Qt and PySide6 are by The Qt Company, under the LGPL 3. They are separate files, which you may replace.
- PyAV carries FFmpeg and its codec libraries, x264 and x265 among them, together under the GPL 3 or later.
- The Material Design Icons font is by the Pictogrammers, under the Apache License 2.0.
"""
_LICENCE_FILE = re.compile(r"(?i)(licen[cs]e|copying|notice)[^/]*(?<!\.py)(?<!\.pyc)$|dist-info/licenses/")


def _text(path: Path) -> str:
    return path.read_text("utf-8", "replace")


def _python_packages(sources: set[Path]) -> Iterator[tuple[str, str]]:
    for package in sorted(distributions(), key=lambda package: package.name.lower()):
        files = {file: Path(str(file.locate())) for file in package.files or ()}
        if package.name != "playlistgen" and not sources.isdisjoint(files.values()):
            stated = package.metadata.get("License-Expression") or package.metadata.get("License") or ""
            texts = [_text(path) for file, path in files.items() if _LICENCE_FILE.search(file.as_posix())]
            if not stated and not texts:
                raise SystemExit(f"{package.name} states no licence.")
            yield f"{package.name} {package.version}", "\n\n".join(texts or [stated])


def _debian_packages(sources: set[Path]) -> Iterator[tuple[str, str]]:
    system = [str(path.resolve()).removeprefix("/usr") for path in sources if path.parts[1:2] in (("usr",), ("lib",))]
    # Some packages list their files under /usr and some do not, so half of these are not found.
    asked = ["dpkg-query", "--search", *system, *(f"/usr{path}" for path in system)]
    for package in sorted(
        set(re.findall(r"(?m)^[^\s:,]+", subprocess.run(asked, capture_output=True, text=True).stdout))
    ):
        title = output_of("dpkg-query", "--show", package).strip().replace("\t", " ")
        yield f"Debian's {title}", _text(Path("/usr/share/doc", package, "copyright"))
    for path in sorted(Path("/usr/share/common-licenses").iterdir()):
        if not path.is_symlink():
            yield f"The {path.name} licence", _text(path)


def write(entries: list[Entry]) -> Path:
    sources = {Path(source) for _, source, kind in entries if source and kind != "SYMLINK"}
    homes = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    parts = [
        ("The GNU General Public License", _text(ROOT / "LICENSE")),
        *((f"Python {sys.version.split()[0]}", _text(path)) for home in homes for path in home.glob("LICENSE*.txt")),
        ("The musicnn model", _text(ROOT / "playlistgen/model/CREDIT.txt")),
        *_python_packages(sources),
        *(_debian_packages(sources) if sys.platform == "linux" else ()),
    ]
    sections = (f"{'=' * 100}\n{title}\n{'=' * 100}\n\n{text}" for title, text in parts)
    (WORK / NAME).write_text("\n\n".join([_PREFACE, *sections]), "utf-8")
    return WORK / NAME
