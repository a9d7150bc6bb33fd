"""The Windows installer. The release workflow signs it, and the programs in it."""

import os
import shutil
from pathlib import Path

from bundling import BUNDLE, DIST, MUSIC_TYPES, ROOT, WORK, run
from playlistgen import __version__


def package() -> list[Path]:
    (WORK / "types.nsh").write_text("".join(f'!insertmacro ${{EACH}} ".{ending}"\n' for ending in MUSIC_TYPES))
    made = DIST / f"playlistgen-{__version__}-windows-setup.exe"
    values = {"VERSION": __version__, "BUNDLE": BUNDLE, "WORK": WORK, "OUTPUT": made}
    makensis = shutil.which("makensis") or Path(os.environ["PROGRAMFILES(X86)"], "NSIS/makensis.exe")
    run(makensis, "-V2", "-WX", *(f"-D{n}={v}" for n, v in values.items()), ROOT / "packaging/windows/installer.nsi")
    return [made]
