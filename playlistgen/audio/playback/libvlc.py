"""Loading libVLC, and saying how to get it when it is missing."""

import sys
from typing import Any

from playlistgen.domain import AudioError, one_line

_HOW_TO_GET = {
    "win32": "Install the 64-bit VLC 3 from videolan.org (or run: winget install VideoLAN.VLC)",
    "darwin": "Install VLC 3 from videolan.org into Applications (or run: brew install --cask vlc)",
}.get(
    sys.platform,
    "Install VLC 3 with your package manager (Debian and Ubuntu: sudo apt install libvlc5 vlc-plugin-base)",
)
# Of libVLC's good resamplers, only SoX's leaves the samples alone while there is nothing to convert.
_OPTIONS = ("--quiet", "--no-video", "--no-audio-time-stretch", "--audio-resampler=soxr", "--no-sub-autodetect-file")


def open_libvlc(*options: str) -> Any:
    """A `vlc.Instance`."""
    try:
        import vlc

        version = vlc.libvlc_get_version().decode()
        instance = vlc.Instance(*_OPTIONS, *options) if version.startswith("3.") else None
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


def devices_of(player: Any) -> dict[str, str]:
    """The names of the audio outputs, by id."""
    import vlc

    devices = {}
    first = player.audio_output_device_enum()
    entry = first
    while entry:
        if device := entry.contents.device:
            devices[device.decode(errors="replace")] = one_line(entry.contents.description.decode(errors="replace"))
        entry = entry.contents.next
    if first:
        vlc.libvlc_audio_output_device_list_release(first)
    return devices


def output_devices() -> dict[str, str]:
    instance = open_libvlc()
    player = instance.media_player_new()
    try:
        return devices_of(player)
    finally:
        player.release()
        instance.release()
