"""A private PulseAudio whose output can be recorded."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager

import numpy as np

RATE = 44_100
# The variable lets Linux run the tests as the other systems do.
CAN_LISTEN = sys.platform == "linux" and "PLAYLISTGEN_TEST_DEAF" not in os.environ


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return result


class SoundServer:
    """It has two silent outputs, `first` (the default) and `second`."""

    def __init__(self, home):
        self._home = home
        self._environment = {"PATH": os.environ["PATH"], "HOME": home, "XDG_RUNTIME_DIR": home}
        self.address = f"unix:{home}/socket"

    def start(self):
        modules = [f"module-null-sink {sink_options(name)}" for name in ("first", "second")]
        modules.append(f"module-native-protocol-unix socket={self._home}/socket auth-anonymous=1")
        command = ["pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", *(f"--load={m}" for m in modules)]
        self._process = subprocess.Popen(command, env=self._environment, stderr=subprocess.DEVNULL)
        wait_until(lambda: "second" in self.pactl("list", "short", "sinks"))

    def kill(self):
        self._process.kill()
        self._process.wait()

    def pactl(self, *words):
        command = ["pactl", f"--server={self.address}", *words]
        return subprocess.run(command, capture_output=True, env=self._environment, text=True).stdout

    def plug_in(self, sink):
        self.pactl("load-module", "module-null-sink", sink_options(sink))

    def unplug(self, sink):
        (line,) = (line for line in self.pactl("list", "short", "modules").splitlines() if f"={sink} " in line)
        self.pactl("unload-module", line.split()[0])

    def streams(self):
        return [line.split()[0] for line in self.pactl("list", "short", "sink-inputs").splitlines()]


def sink_options(name):
    # Without norewinds a null sink works in blocks of two seconds.
    return f"sink_name={name} norewinds=1 rate={RATE}"


@contextmanager
def sound_server():
    with tempfile.TemporaryDirectory() as home:
        server = SoundServer(home)
        try:
            server.start()
            yield server
        finally:
            server.kill()


@contextmanager
def private_pulseaudio():
    """Yields its address."""
    with sound_server() as server:
        yield server.address


class Recording:
    """Mono, at RATE, from the server in PULSE_SERVER."""

    def __init__(self, sink="first"):
        self._sink = sink

    def __enter__(self):
        if not CAN_LISTEN:
            import pytest  # the benchmarks do without it

            pytest.skip("listening tests need PulseAudio")
        self._file = tempfile.TemporaryFile()
        options = ["--format=float32le", "--channels=1", f"--rate={RATE}", "--latency-msec=10"]
        self._process = subprocess.Popen(["parec", f"--device={self._sink}.monitor", *options], stdout=self._file)
        wait_until(lambda: self.seconds)
        return self

    @property
    def seconds(self):
        return os.fstat(self._file.fileno()).st_size / 4 / RATE

    def __exit__(self, *error):
        self._process.terminate()
        self._process.wait()
        with self._file:
            self._file.seek(0)
            data = self._file.read()
        self.samples = np.frombuffer(data[: len(data) // 4 * 4], "<f4")

    def levels(self, block=441):
        """RMS in blocks of 10 ms."""
        return np.sqrt((self.samples[: len(self.samples) // block * block].reshape(-1, block) ** 2).mean(axis=1))

    @property
    def seconds_of_sound(self):
        return (self.levels() > 1e-3).sum() / 100

    @property
    def sound(self):
        """From the first sample that is not silent to the last."""
        return np.trim_zeros(self.samples)

    def linger(self, seconds=0.2):
        until = self.seconds + seconds
        wait_until(lambda: self.seconds > until)

    @property
    def pitch(self):
        return np.abs(np.fft.rfft(self.samples)).argmax() * RATE / len(self.samples)
