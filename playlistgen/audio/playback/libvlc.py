"""Loading libVLC, and saying how to get it when it is missing."""

import ctypes
import os
import sys
from pathlib import Path
from typing import Any, NamedTuple

from playlistgen.domain import AudioError, one_line

_HOW_TO_GET = {
    "win32": "Install the 64-bit VLC 3 from videolan.org (or run: winget install VideoLAN.VLC)",
    "darwin": "Install VLC 3 from videolan.org into Applications (or run: brew install --cask vlc)",
}.get(
    sys.platform,
    "Install VLC 3 with your package manager (Debian and Ubuntu: sudo apt install libvlc5 vlc-plugin-base)",
)
# Of libVLC's good resamplers, only SoX's leaves the samples alone while there is nothing to convert.
_OPTIONS = ["--quiet", "--no-video", "--no-audio-time-stretch", "--audio-resampler=soxr", "--no-sub-autodetect-file"]
# VideoLAN's own builds lack SoX and use libsamplerate, whose usual setting dulls the treble.
_BEST_LIBSAMPLERATE = "--src-converter-type=0"

if sys.platform == "darwin":  # or a new player would inherit the device of the last one
    _OPTIONS.append("--auhal-audio-device=0")
_FIRST_DIGITAL_ID = 0xF0_0000  # on macOS; such a twin of a device takes only encoded sound


class AudioDevice(NamedTuple):
    id: str  # for libVLC
    name: str


def use_vlc_in(app: Path) -> None:
    """python-vlc looks only in /Applications on macOS, unless it is told."""
    home = app / "Contents/MacOS"
    library = home / "lib/libvlc.dylib"
    if library.exists() and "PYTHON_VLC_LIB_PATH" not in os.environ:
        ctypes.CDLL(str(home / "lib/libvlccore.dylib"))  # the plug-ins expect it to be loaded
        os.environ["PYTHON_VLC_LIB_PATH"] = str(library)
        os.environ["VLC_PLUGIN_PATH"] = str(home / "plugins")


def open_libvlc(*options: str) -> Any:
    """A `vlc.Instance`."""
    try:
        if sys.platform == "darwin" and not Path("/Applications/VLC.app").exists():
            use_vlc_in(Path.home() / "Applications/VLC.app")
        import vlc

        version = vlc.libvlc_get_version().decode()
        instance = None
        if version.startswith("3."):  # libVLC refuses the option of a plug-in that it lacks
            instance = vlc.Instance(*_OPTIONS, _BEST_LIBSAMPLERATE, *options) or vlc.Instance(*_OPTIONS, *options)
    # python-vlc exits the process when its library is missing, or fails at the first call.
    except (SystemExit, ImportError, OSError, NameError, NotImplementedError) as error:
        raise AudioError(f"Playing needs libVLC, which was not found. {_HOW_TO_GET}, then start again.") from error
    if instance is None:
        raise AudioError(f"libVLC {version} is not version 3, or lacks its plug-ins. {_HOW_TO_GET}.")
    instance.set_user_agent("playlistgen", "playlistgen")
    instance.set_app_id("playlistgen", "", "playlistgen")
    return instance


def libvlc_version() -> str:
    open_libvlc().release()
    import vlc

    return str(vlc.libvlc_get_version().decode())


def by_lasting_key(devices: list[AudioDevice]) -> dict[str, AudioDevice]:
    """macOS numbers its devices afresh when they are plugged in, so those go by their names. 0 is its default."""
    keyed = {}
    for device in devices:
        if not device.id.isdecimal():
            keyed[device.id] = device
        elif 0 < int(device.id) < _FIRST_DIGITAL_ID:
            keyed[device.name] = device
    return keyed


def devices_of(player: Any) -> dict[str, AudioDevice]:
    """The audio outputs, by what `Output.device` holds."""
    import vlc

    devices = []
    first = player.audio_output_device_enum()
    entry = first
    while entry:
        if id_ := entry.contents.device:
            name = one_line(entry.contents.description.decode(errors="replace"))
            devices.append(AudioDevice(id_.decode(errors="replace"), name))
        entry = entry.contents.next
    if first:
        vlc.libvlc_audio_output_device_list_release(first)
    return by_lasting_key(devices)


def output_devices() -> dict[str, str]:
    instance = open_libvlc()
    player = instance.media_player_new()
    try:
        return {key: device.name for key, device in devices_of(player).items()}
    finally:
        player.release()
        instance.release()
