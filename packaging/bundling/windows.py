"""The Windows installer. It is signed if WINDOWS_THUMBPRINT names a certificate in the user's store."""

import os
import shutil
from pathlib import Path

from bundling import BUNDLE, DIST, MUSIC_TYPES, ROOT, WORK, run
from playlistgen import __version__

_TIMESTAMPS = "http://timestamp.digicert.com"


def _sign(*programs: Path) -> None:
    if thumbprint := os.environ.get("WINDOWS_THUMBPRINT"):
        signtool = max(Path(os.environ["PROGRAMFILES(X86)"], "Windows Kits/10/bin").glob("10.*/x64/signtool.exe"))
        run(signtool, "sign", "/sha1", thumbprint, "/fd", "SHA256", "/tr", _TIMESTAMPS, "/td", "SHA256", *programs)
        run(signtool, "verify", "/pa", "/all", "/tw", *programs)  # a warning fails too


def package() -> list[Path]:
    _sign(*BUNDLE.glob("*.exe"))
    (WORK / "types.nsh").write_text("".join(f'!insertmacro ${{EACH}} ".{ending}"\n' for ending in MUSIC_TYPES))
    made = DIST / f"playlistgen-{__version__}-windows-setup.exe"
    values = {"VERSION": __version__, "BUNDLE": BUNDLE, "WORK": WORK, "OUTPUT": made}
    makensis = shutil.which("makensis") or Path(os.environ["PROGRAMFILES(X86)"], "NSIS/makensis.exe")
    run(makensis, "-V2", "-WX", *(f"-D{n}={v}" for n, v in values.items()), ROOT / "packaging/windows/installer.nsi")
    _sign(made)
    return [made]
