"""Builds this system's installers into dist/, in the environment of requirements.txt. See docs/releasing.md.

Usage: build.py [bundle | package]     Apart, these two steps leave room to sign the programs in between.
"""

import sys
from importlib import import_module
from pathlib import Path

sys.path.insert(1, str(Path(__file__).resolve().parents[1]))

from bundling import BUNDLE, DIST, ROOT, WORK, check_size, libvlc, run
from model_build import write_model_folder

SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")


def bundle() -> None:
    write_model_folder(ROOT / "playlistgen/model")
    options = ("--noconfirm", "--log-level=WARN", f"--workpath={WORK}", f"--distpath={BUNDLE.parent}")
    run(sys.executable, "-m", "PyInstaller", *options, ROOT / "packaging/playlistgen.spec")
    libvlc.index_plugins(BUNDLE)


def package() -> None:
    DIST.mkdir(exist_ok=True)
    folder = BUNDLE.with_suffix(".app") / "Contents/MacOS" if SYSTEM == "macos" else BUNDLE
    run(folder / "playlistgen", "doctor", "--self-test")
    for path in import_module(f"bundling.{SYSTEM}").package():
        check_size(path)


if __name__ == "__main__":
    for step in sys.argv[1:] or ["bundle", "package"]:
        {"bundle": bundle, "package": package}[step]()
