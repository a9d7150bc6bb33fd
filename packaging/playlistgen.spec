"""The bundle for all three systems. Run it through build.py."""

import os
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

sys.path.insert(0, SPECPATH)
from bundling import MUSIC_TYPES, ROOT, WORK, icons, libvlc, notices, pruning

from playlistgen import __version__
from playlistgen.gui.widgets.theme import font_files

icon = icons.program_icon()
analysis = Analysis(
    [str(ROOT / "packaging/entry.py")],
    pathex=[str(ROOT)],
    binaries=[] if os.environ.get("PLAYLISTGEN_WITHOUT_LIBVLC") else libvlc.files(),  # see check-wine
    datas=[
        (str(ROOT / "resources"), "playlistgen/resources"),
        (str(ROOT / "docs"), "playlistgen/docs"),
        (str(ROOT / "playlistgen/model"), "playlistgen/model"),
        *collect_data_files("playlistgen", includes=["**/*.sql", "**/*.npz", "**/*.toml"]),
        *((str(file), "qtawesome/fonts") for file in font_files()),
    ],
    hiddenimports=[*collect_submodules("playlistgen"), *collect_submodules("winrt"), "PySide6.QtSvg"],
    excludes=pruning.UNUSED_MODULES,
    hooksconfig={"matplotlib": {"backends": ["Agg", "pdf", "svg"]}},
)
binaries, datas = pruning.prune(analysis.binaries, analysis.datas)
datas.append((notices.NAME, str(notices.write([*binaries, *datas, *analysis.pure])), "DATA"))
# That hook makes a temporary folder in every process, and a worker that is stopped leaves it behind.
scripts = [script for script in analysis.scripts if script[0] != "pyi_rth_mplconfig"]
archive = PYZ(analysis.pure)
consoles = {"win32": {"playlistgen": True, "playlistgenw": False}, "darwin": {"playlistgen": False}}
programs = [
    EXE(
        archive,
        scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=icon,
        codesign_identity=os.environ.get("MACOS_IDENTITY") or None,
        entitlements_file=str(ROOT / "packaging/macos/entitlements.plist") if sys.platform == "darwin" else None,
    )
    for name, console in consoles.get(sys.platform, {"playlistgen": True}).items()
]
folder = COLLECT(*programs, [pruning.stripped(entry) for entry in binaries], datas, name="playlistgen")
if sys.platform == "darwin":
    songs = {
        "CFBundleTypeName": "Music",
        "CFBundleTypeRole": "Viewer",
        "LSHandlerRank": "Alternate",
        "CFBundleTypeExtensions": list(MUSIC_TYPES),
    }
    BUNDLE(
        folder,
        name="playlistgen.app",
        icon=icon,
        bundle_identifier="org.playlistgen.Player",
        version=__version__,
        info_plist={
            "CFBundleDocumentTypes": [songs],
            "LSApplicationCategoryType": "public.app-category.music",
            "LSMinimumSystemVersion": "14.0",
        },
    )
