"""The bundle's program. It points libraries at the bundle's own parts, then becomes the app or one of its workers."""

import ctypes
import os
import sys
from importlib import import_module
from pathlib import Path

import platformdirs

BUNDLE = Path(__file__).parent
SERVERS = ("playlistgen.files.worker", "playlistgen.audio.playback.decoders", "playlistgen.app.library.indexing")


def use_bundled_libvlc() -> None:
    name = {"win32": "libvlc.dll", "darwin": "libvlc.dylib"}.get(sys.platform, "libvlc.so.5")
    os.environ["PYTHON_VLC_LIB_PATH"] = str(BUNDLE / name)
    if sys.platform == "darwin":  # elsewhere libVLC finds them beside itself
        os.environ["VLC_PLUGIN_PATH"] = str(BUNDLE / "plugins")
        ctypes.CDLL(str(BUNDLE / "libvlccore.dylib"))  # the plug-ins expect it to be loaded


def spare_other_programs() -> None:
    """A file manager that the app opens must not load the bundle's libraries. A worker sets them up again."""
    for name in ("LD_LIBRARY_PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH") if sys.platform == "linux" else ():
        os.environ.pop(name, None)
        if original := os.environ.pop(f"{name}_ORIG", None):
            os.environ[name] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"


def run() -> int:
    if sys.argv[1:2] == ["--serve"] and sys.argv[-1] in SERVERS:
        import_module(sys.argv[-1]).serve()
        return 0
    use_bundled_libvlc()
    spare_other_programs()
    # The bundle may be read-only.
    cache = platformdirs.user_cache_path("playlistgen", False)
    os.environ.setdefault("NUMBA_CACHE_DIR", str(cache / "numba"))
    os.environ["MPLCONFIGDIR"] = str(cache / "matplotlib")
    if sys.stdout is None:  # the windowed program on Windows
        sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    from playlistgen.cli import main

    return main()


sys.exit(run())
