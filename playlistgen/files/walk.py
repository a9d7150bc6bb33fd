"""Finding the music files under a folder."""

import os
import posixpath
import re
import stat
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from playlistgen.domain import is_placeholder, long_path, real_path, shown_path
from playlistgen.files.timeouts import StalledError, unless_stalled

_AUDIO = """3ga aa3 aac ac3 adts aif aifc aiff alac amr ape au awb bwf caf dff dsf dts eac3 ec3 flac gsm m4a m4b m4p
    m4r mka mlp mp+ mp1 mp2 mp3 mpa mpc mpp oga ogg oma opus qoa ra rf64 shn snd spx tak thd tta voc w64 wav wave weba
    wma wv"""
# These are songs unless they turn out to hold a film.
MAYBE_VIDEO = frozenset({".3gp", ".asf", ".mkv", ".mov", ".mp4", ".ogx", ".rm", ".webm"})
MUSIC_SUFFIXES = frozenset(f".{suffix}" for suffix in _AUDIO.split()) | MAYBE_VIDEO

# Reasons for leaving something out.
VIDEO = "videos"
_COMPANION = "pictures, texts and playlists"
_LITTER = "folders of the system, such as wastebaskets"
_ENDINGS = {
    VIDEO: "avi flv m4v mpeg mpg ogv ts vob wmv",
    _COMPANION: """accurip bmp db ffp gif htm html ini jpeg jpg log lrc m3u m3u8 md5 nfo pdf pls png sfv tif tiff txt
        asx url wax webp wpl xml xspf zpl""",
}
_LEFT_OUT = {f".{ending}": reason for reason, endings in _ENDINGS.items() for ending in endings.split()}
# Of systems, file servers and their makers. A name that an album could have, such as "Recycler", is not enough.
_LITTER_FOLDERS = re.compile(
    r"""\$recycle\.bin | s-1-5-[\d-]+ | system\ volume\ information | lost\+found  # Windows and Linux
    | __macosx | network\ trash\ folder | temporary\ items  # macOS and its shares
    | [#@](recycle|snapshot) | @(eadir|sharesnap|sharebin|tmp)  # Synology, Asustor, TerraMaster, UGREEN
    | @(recently-snapshot|transcode) | \.@.* | \.streams  # QNAP
    | (network\ )?recycle[ _-]?bin(\ -\ volume_\d+)? | _nas_recycle_.* | \.wdmc  # WD, D-Link, Netgear, Zyxel, Thecus
    | (?-i:trashbox) | ~snap(shot)? | @gmt-[\d.-]+  # Buffalo, NetApp, Samba
    | \.(appledouble|backups?|bzr|cache|config|documentrevisions.*|dropbox.*|fseventsd|git|hg|hidden|local|recycle.*
        |snap(shots?)?|spotlight.*|stfolder|stversions|svn|sync|te?mp|temporaryitems|thumbnails|trash.*|zfs|_.*)""",
    re.VERBOSE | re.IGNORECASE,
)
# Netgear's ReadyNAS keeps them in a folder that is simply called "snapshot".
_DATED_SNAPSHOT = re.compile(r"snapshot/(c_)?\d{4}_\d\d_\d\d__[\d_]+")
_MOST_SHEETS = 30
_SHEETS_REACH = 2  # folders below their own

Sheets = dict[str, int]  # the times of CUE sheets, by their paths from a folder


class FoundFile(NamedTuple):
    relative: str  # with forward slashes on every system
    size: int
    modified_ns: int  # with the times of its sheets mixed in, so that a changed sheet is noticed
    sheets: tuple[str, ...] = ()  # paths from its folder to the CUE sheets that may be about it
    in_cloud: bool = False  # it must not be opened


def is_music(name: str) -> bool:
    return os.path.splitext(name)[1].lower() in MUSIC_SUFFIXES and not name.startswith("._")


def title_from_name(path: Path) -> str:
    return shown_path(path.stem).replace("_", " ").strip() or shown_path(path.name)


def _is_litter(folder: Path) -> bool:
    """A dot proves nothing, as in "...And Justice for All", but at home it marks the settings of a program."""
    at_home = folder.name.startswith(".") and str(folder.parent) == os.path.expanduser("~")
    dated = _DATED_SNAPSHOT.fullmatch(f"{folder.parent.name}/{folder.name}")
    return at_home or bool(dated or _LITTER_FOLDERS.fullmatch(folder.name))


def lies_in_litter(root: Path, relative: str) -> bool:
    return any(_is_litter(root / folder) for folder in Path(relative).parents[:-1])


def _with_sheets(files: list[FoundFile], sheets: Sheets) -> tuple[list[FoundFile], Sheets]:
    """A file takes the sheets that are named after it, and then those that are named after none, which are returned."""
    by_stem: dict[str, list[str]] = {}
    for name in sheets:
        by_stem.setdefault(name[: -len(".cue")].lower(), []).append(name)
    names = [file.relative.rpartition("/")[2].lower() for file in files]
    stems = [(name, os.path.splitext(name)[0]) for name in names]
    own = [[sheet for stem in pair for sheet in by_stem.get(stem, ())] for pair in stems]
    claimed = {sheet for named in own for sheet in named}
    others = [name for name in sheets if name not in claimed][:_MOST_SHEETS]
    stamped = [
        file._replace(
            modified_ns=(file.modified_ns + sum(sheets[sheet] for sheet in [*named, *others])) % 2**63,
            sheets=(*named, *others),
        )
        for file, named in zip(files, own, strict=True)
    ]
    return stamped, {name: sheets[name] for name in others}


class _Folder:
    """One folder's contents. `looked_at` rises for as long as the file system answers."""

    def __init__(self, root: Path, prefix: str, from_above: Sheets) -> None:
        self._path = root / prefix
        self._prefix = prefix
        self._from_above = from_above
        self.looked_at = 0
        self.files: list[FoundFile] = []
        self.below: list[str] = []
        self.linked: list[str] = []
        self.errors: list[tuple[str, OSError]] = []
        self.left_out = Counter[str]()
        self.sheets: Sheets = {}
        self.for_below: Sheets = {}

    def read(self, visited: set[str]) -> None:
        if (real := os.path.normcase(real_path(self._path))) in visited:
            return
        visited.add(real)
        for entry in sorted(os.scandir(long_path(self._path)), key=lambda entry: entry.name):
            self.looked_at += 1
            try:
                self._note(entry)
            except OSError as error:
                self.errors.append((self._prefix + entry.name, error))
        if self.sheets or self._from_above:
            self.files, spare = _with_sheets(self.files, self.sheets | self._from_above)
            self.for_below = {f"../{name}": time for name, time in spare.items() if name.count("/") < _SHEETS_REACH}

    def _note(self, entry: os.DirEntry[str]) -> None:
        name = entry.name
        if entry.is_dir():
            if _is_litter(self._path / name):
                self.left_out[_LITTER] += 1
            else:
                (self.linked if entry.is_symlink() else self.below).append(f"{self._prefix}{name}/")
        elif is_music(name):
            if stat.S_ISREG((facts := entry.stat()).st_mode):
                in_cloud = is_placeholder(facts)
                self.files.append(FoundFile(self._prefix + name, facts.st_size, facts.st_mtime_ns, (), in_cloud))
        elif name.lower().endswith(".cue") and not name.startswith("._"):
            if stat.S_ISREG((facts := entry.stat()).st_mode) and not is_placeholder(facts):
                self.sheets[name] = facts.st_mtime_ns
        elif not name.startswith(("._", ".DS_Store")):
            suffix = os.path.splitext(name)[1].lower()
            self.left_out[
                _LEFT_OUT.get(suffix) or f"of a kind that cannot be played ({shown_path(suffix[:9]) or 'no ending'})"
            ] += 1


def files_in(root: Path, prefix: str) -> list[FoundFile]:
    """Those of one folder alone."""
    folder = _Folder(root, prefix, {})
    unless_stalled(partial(folder.read, set()), lambda: folder.looked_at)
    return folder.files


def walk(
    root: Path, start: str, visited: set[str], on_error: Callable[[str, OSError], None], left_out: Counter[str]
) -> Iterator[FoundFile]:
    """Regular music files, in name order. `visited` collects real folder paths, so links cannot loop.

    `left_out` counts all else by reason.
    """
    folders: list[tuple[str, Sheets]] = [(start, {})]
    linked: list[tuple[str, Sheets]] = []
    unclaimed: set[str] = set()  # sheets
    while folders or linked:
        # Links come last, so that a folder is listed under its real name when it has one.
        prefix, from_above = (folders or linked).pop()
        folder = _Folder(root, prefix, from_above)
        try:
            unless_stalled(partial(folder.read, visited), partial(getattr, folder, "looked_at"))
        except OSError as error:
            on_error(prefix, error)
            if isinstance(error, StalledError):  # the rest would stall too, one folder after another
                return
            continue
        for relative, cause in folder.errors:
            on_error(relative, cause)
        unclaimed.update(prefix + name for name in folder.sheets)
        unclaimed -= {posixpath.normpath(prefix + name) for file in folder.files for name in file.sheets}
        left_out.update(folder.left_out)
        yield from folder.files
        folders += [(below, folder.for_below) for below in reversed(folder.below)]
        linked += [(below, folder.for_below) for below in folder.linked]
    for sheet in sorted(unclaimed):
        on_error(sheet, OSError(0, "this sheet is not used, because no music file is beside it"))
