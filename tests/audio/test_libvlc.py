"""What differs in libVLC on macOS."""

import ctypes
import os

from playlistgen.audio.playback.libvlc import Device, by_lasting_key, use_vlc_in


def test_numbered_devices_go_by_name_without_the_default_and_the_digital_twins():
    speakers, pulse = Device("73", "USB DAC"), Device("alsa_output.usb", "USB")
    listed = [Device("0", "System Sound Output Device"), speakers, Device(str(73 | 0xF0_0000), "Encoded"), pulse]
    assert by_lasting_key(listed) == {"USB DAC": speakers, "alsa_output.usb": pulse}


def test_vlc_in_the_home_folder_is_pointed_at(tmp_path, monkeypatch):
    loaded = []
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(ctypes, "CDLL", loaded.append)
    use_vlc_in(tmp_path)
    assert not os.environ
    (home := tmp_path / "Contents/MacOS").joinpath("lib").mkdir(parents=True)
    (home / "lib/libvlc.dylib").touch()
    use_vlc_in(tmp_path)
    assert loaded == [str(home / "lib/libvlccore.dylib")]
    assert list(os.environ.values()) == [str(home / "lib/libvlc.dylib"), str(home / "plugins")]
