"""The parts of the installed VLC 3 that play raw samples. No plug-in that reaches the network is among them."""

import os
import sys
from pathlib import Path

from bundling import run

_NEEDED = "imem prefetch rawaud araw audio_format float_mixer adummy"
_OUTPUTS = {"linux": "pulse alsa", "win32": "mmdevice wasapi", "darwin": "auhal"}
# Builds differ in which of these they have.
_WANTED = """packetizer_copy integer_mixer soxr samplerate speex_resampler ugly_resampler simple_channel_mixer
    trivial_channel_mixer remap directsound"""


def home() -> Path:
    """The folder that holds `plugins`."""
    places = {
        "linux": Path("/usr/lib").glob("*/vlc"),
        "win32": [Path(os.environ.get("PROGRAMFILES", ""), "VideoLAN/VLC")],
        "darwin": [top / "Applications/VLC.app/Contents/MacOS" for top in (Path("/"), Path.home())],
    }
    for place in places[sys.platform]:
        if (place / "plugins").is_dir():
            return place
    raise SystemExit("VLC 3 is not installed, and the bundle takes its libraries from there.")


def files() -> list[tuple[str, str]]:
    """Each with its folder in the bundle, where libVLC looks for it."""
    vlc, plugins = home(), "vlc/plugins" if sys.platform == "linux" else "plugins"
    found = {path.stem.removeprefix("lib").removesuffix("_plugin"): path for path in vlc.rglob("*_plugin.*")}
    needed = [*_NEEDED.split(), *_OUTPUTS[sys.platform].split()]
    if missing := [name for name in needed if name not in found]:
        raise SystemExit(f"The installed VLC lacks these plug-ins: {', '.join(missing)}")
    chosen = [found[name] for name in (*needed, *_WANTED.split()) if name in found]
    libraries = {
        "linux": ("../libvlc.so.5", "../libvlccore.so.9"),
        "win32": ("libvlc.dll", "libvlccore.dll"),
        "darwin": ("lib/libvlc.dylib", "lib/libvlccore.dylib"),
    }
    return [*((str(vlc / name), ".") for name in libraries[sys.platform]), *((str(path), plugins) for path in chosen)]


def index_plugins(bundle: Path) -> None:
    """Without the index, every launch opens them all. VLC for macOS has no program to make it."""
    for maker in home().glob("vlc-cache-gen*"):
        run(maker, next(bundle.rglob("libadummy_plugin.*")).parent)
