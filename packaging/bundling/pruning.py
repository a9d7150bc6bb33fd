"""What the bundle leaves out."""

import re
import sys
from pathlib import PurePath

from bundling import WORK, output_of, run

Entry = tuple[str, str, str]  # PyInstaller's: the name in the bundle, the source, the kind

UNUSED_MODULES = [
    *("tkinter", "IPython", "pytest", "setuptools", "qtpy", "qtawesome", "readline", "curses", "pandas", "onnx"),
    *("PIL.AvifImagePlugin", "PIL._avif", "PIL.ImageQt", "PIL.ImageTk", "numba.np.ufunc.tbbpool", "PySide6.QtOpenGL"),
    *("lxml.objectify", "lxml.html", "lxml.isoschematron", "lxml.sax", "lxml.builder"),
]
_UNUSED = re.compile(
    r"PySide6/(Qt/)?(translations|plugins/(egldeviceintegrations|generic|networkinformation|tls|xcbglintegrations"
    r"|wayland-graphics-integration-client|platformthemes/libqgtk3|platforminputcontexts/.*virtualkeyboard"
    r"|imageformats/(?!(lib)?qsvg)|platforms/(?!(lib)?q(xcb|wayland|offscreen|windows|cocoa))))"
    r"|opengl32sw|sklearn/datasets/(data|descr|images|tests)|mpl-data/(sample_data|images)"
    r"|mpl-data/fonts/(?!ttf/(DejaVuSans\.ttf|LastResort|LICENSE_DEJAVU))|\.(pyx|pxd|tp|h|c|cpp)$"
)
_GLIBC = "libc6 (>= 2.36)"
# Linux desktops have these, and their own builds must be used: they go with its drivers, settings and servers.
# Each is given with its Debian package.
DESKTOP_LIBRARIES = {
    **dict.fromkeys(("libc.so.6", "libm.so.6", "libmvec.so.1", "libdl.so.2", "librt.so.1"), _GLIBC),
    **dict.fromkeys(("libpthread.so.0", "libresolv.so.2", "libutil.so.1", "ld-linux-x86-64.so.2"), _GLIBC),
    "libgomp.so.1": "libgomp1",
    "libstdc++.so.6": "libstdc++6 (>= 12)",
    "libgcc_s.so.1": "libgcc-s1",
    "libz.so.1": "zlib1g",
    "libasound.so.2": "libasound2",
    "libpulse.so.0": "libpulse0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libdrm.so.2": "libdrm2",
    "libfontconfig.so.1": "libfontconfig1, fonts-dejavu-core | fonts-noto-core",
    "libfreetype.so.6": "libfreetype6",
    "libcairo.so.2": "libcairo2",
    "librsvg-2.so.2": "librsvg2-2",
    **dict.fromkeys(("libglib-2.0.so.0", "libgobject-2.0.so.0", "libgthread-2.0.so.0"), "libglib2.0-0"),
    "libX11.so.6": "libx11-6",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb.so.1": "libxcb1",
    "libxcb-dri3.so.0": "libxcb-dri3-0",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libwayland-client.so.0": "libwayland-client0",
    "libwayland-cursor.so.0": "libwayland-cursor0",
}
_LOADED_BY_NAME = re.compile(
    r"\.(cpython-[^/]*|abi3)\.so$|/plugins/|^lib(vlc|python)|libllvmlite|libsndfile_|libonnxruntime_providers_shared"
)


def _reachable(binaries: list[Entry]) -> set[str]:
    """The file names of what is loaded by name, and of all that it needs short of the desktop's libraries."""
    sources = {PurePath(name).name: source for name, source, kind in binaries if kind != "SYMLINK"}
    roots = [(name, source) for name, source, kind in binaries if kind != "SYMLINK" and _LOADED_BY_NAME.search(name)]
    found, waiting = {PurePath(name).name for name, _ in roots}, [source for _, source in roots]
    while waiting:
        for needed in re.findall(r"NEEDED\s+(\S+)", output_of("objdump", "-p", waiting.pop())):
            if needed not in found and needed not in DESKTOP_LIBRARIES:
                if needed not in sources:
                    raise SystemExit(f"The bundle needs {needed}, which is neither in it nor in DESKTOP_LIBRARIES.")
                found.add(needed)
                waiting.append(sources[needed])
    return found


def stripped(entry: Entry) -> Entry:
    """Only those with much to strip: it can corrupt the libraries that a wheel has renamed."""
    name, source, kind = entry
    if (
        sys.platform != "linux"
        or kind == "SYMLINK"
        or not re.search("libllvmlite|libpython|lib-dynload|^(av|kiwisolver|fontTools|msgpack|contourpy)/|^daqp", name)
    ):
        return entry
    (copy := WORK / "stripped" / name).parent.mkdir(parents=True, exist_ok=True)
    run("strip", "--strip-unneeded", "-o", copy, source)
    return name, str(copy), kind


def prune(binaries: list[Entry], datas: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    binaries, datas = ([e for e in some if not _UNUSED.search(PurePath(e[0]).as_posix())] for some in (binaries, datas))
    if sys.platform == "linux":
        needed = _reachable(binaries)
        binaries = [entry for entry in binaries if PurePath(entry[0]).name in needed]
        datas = [entry for entry in datas if entry[2] != "SYMLINK" or PurePath(entry[0]).name in needed]
    return binaries, datas
