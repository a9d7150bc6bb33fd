"""The Debian package and the portable archive."""

import gzip
import platform
import shutil
from datetime import UTC, datetime
from email.utils import format_datetime
from pathlib import Path
from string import Template

from argparse_manpage.manpage import Manpage

from bundling import BUNDLE, DIST, MUSIC_TYPES, ROOT, WORK, icons, notices, output_of, run
from bundling.pruning import DESKTOP_LIBRARIES
from playlistgen import __version__
from playlistgen.cli.parser import build_parser

_PROGRAMS = ("playlistgen", "add-to-menu")


def _put(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(text.encode(), mtime=0) if path.suffix == ".gz" else text.encode())


def _fill(path: Path, template: str, **more: object) -> None:
    now = datetime.now(UTC)
    values = {"version": __version__, "day": now.date(), "moment": format_datetime(now), **more}
    values["types"] = ";".join(MUSIC_TYPES.values())
    _put(path, Template((ROOT / "packaging/linux" / template).read_text()).substitute(values))


def _share(folder: Path) -> None:
    _fill(folder / "applications/playlistgen.desktop", "playlistgen.desktop")
    _fill(folder / "metainfo/org.playlistgen.Player.metainfo.xml", "metainfo.xml")
    for side in (32, 48, 64, 128, 256):
        icons.render(folder / f"icons/hicolor/{side}x{side}/apps/playlistgen.png", side)
    _put(folder / "icons/hicolor/scalable/apps/playlistgen.svg", icons.SVG.read_text())
    about = {"project_name": "playlistgen", "version": __version__, "description": "a music player that learns"}
    _put(folder / "man/man1/playlistgen.1.gz", str(Manpage(build_parser(), _data=about)))


def _set_modes(folder: Path) -> None:
    for path in (folder, *folder.rglob("*")):
        if not path.is_symlink():
            path.chmod(
                0o755 if path.is_dir() or (path.name in _PROGRAMS and path.with_name("_internal").exists()) else 0o644
            )


def _fresh_copy(folder: Path, bundle_at: str) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(BUNDLE, folder / bundle_at, symlinks=True)


def deb() -> Path:
    _fresh_copy(root := WORK / "deb", "usr/lib/playlistgen")
    _share(share := root / "usr/share")
    (root / "usr/bin").mkdir()
    (root / "usr/bin/playlistgen").symlink_to("../lib/playlistgen/playlistgen")
    _fill(share / "doc/playlistgen/copyright", "copyright")
    _fill(share / "doc/playlistgen/changelog.gz", "changelog")
    _fill(share / "lintian/overrides/playlistgen", "lintian-overrides")
    files = [path.relative_to(root) for path in sorted(root.rglob("*")) if path.is_file() and not path.is_symlink()]
    _put(root / "DEBIAN/md5sums", output_of("env", "-C", root, "md5sum", *files))
    architecture, depends = output_of("dpkg", "--print-architecture").strip(), dict.fromkeys(DESKTOP_LIBRARIES.values())
    size = sum((root / path).stat().st_size for path in files) // 1024
    _fill(root / "DEBIAN/control", "control", architecture=architecture, size=size, depends=", ".join(depends))
    _set_modes(root)
    run(
        "dpkg-deb",
        "--root-owner-group",
        "-z9",
        "--build",
        root,
        made := DIST / f"playlistgen_{__version__}_{architecture}.deb",
    )
    return made


def archive() -> Path:
    _fresh_copy(WORK / "portable", "playlistgen")
    _share((folder := WORK / "portable/playlistgen") / "share")
    shutil.copy(ROOT / "packaging/linux/add-to-menu", folder)
    shutil.copy(WORK / notices.NAME, folder)
    _set_modes(folder)
    made = DIST / f"playlistgen-{__version__}-linux-{platform.machine()}.tar.xz"
    run(
        "tar",
        "--owner=0",
        "--group=0",
        "--sort=name",
        "-Ixz -T0 --x86 --lzma2=preset=9",
        "-cf",
        made,
        "-C",
        folder.parent,
        folder.name,
    )
    return made


def package() -> list[Path]:
    return [deb(), archive()]
