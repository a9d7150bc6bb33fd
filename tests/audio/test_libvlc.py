"""What differs in libVLC on macOS."""

import ctypes
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from playlistgen.audio.playback.libvlc import AudioDevice, by_lasting_key, use_vlc_in

DEBIANS_PLUGINS = next(Path("/usr/lib").glob("*-linux-*/vlc/plugins"), None)


def test_numbered_devices_go_by_name_without_the_default_and_the_digital_twins():
    speakers, pulse = AudioDevice("73", "USB DAC"), AudioDevice("alsa_output.usb", "USB")
    listed = [
        AudioDevice("0", "System Sound Output AudioDevice"),
        speakers,
        AudioDevice(str(73 | 0xF0_0000), "Encoded"),
        pulse,
    ]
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


PLAY_TONES = """
import os, time, numpy as np
from playlistgen.audio.playback.speakers import Speakers
speakers = Speakers("--aout=afile", "--audiofile-file=out.raw", "--audiofile-format=float32", "--no-audiofile-wav")
sound = sum(np.sin(2 * np.pi * hertz * np.arange(88_200) / 44_100) for hertz in (1000, 19_000)) / 10
speakers.open(44_100, np.stack([sound, sound], 1).astype("f4"))
while not os.path.exists("out.raw") or os.path.getsize("out.raw") < 4 * 66_150:
    time.sleep(0.05)
speakers.close()
"""


@pytest.mark.skipif(not DEBIANS_PLUGINS, reason="makes a libVLC from Debian's plug-ins")
@pytest.mark.parametrize("resampler", ["samplerate", "soxr"])
def test_the_treble_is_whole_with_either_resampler_alone(tmp_path, resampler):
    for name in ("libvlc.so.5", "libvlccore.so.9"):
        shutil.copy(DEBIANS_PLUGINS.parents[1] / name, tmp_path)
    (plugins := tmp_path / "vlc/plugins").mkdir(parents=True)
    for name in ("imem", "prefetch", "rawaud", "araw", "audio_format", "float_mixer", "afile", resampler):
        shutil.copy(next(DEBIANS_PLUGINS.rglob(f"lib{name}_plugin.so")), plugins)
    only_these = {"LD_LIBRARY_PATH": str(tmp_path), "PYTHON_VLC_LIB_PATH": str(tmp_path / "libvlc.so.5")}
    subprocess.run(
        [sys.executable, "-c", PLAY_TONES], env=os.environ | only_these, cwd=tmp_path, check=True, timeout=60
    )
    levels = np.abs(np.fft.rfft(np.fromfile(tmp_path / "out.raw", "f4")[22_050:66_150:2])) / 1102.5
    assert levels[[500, 9500]] == pytest.approx(1, abs=0.03)
