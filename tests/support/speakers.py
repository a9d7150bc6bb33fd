"""A private PulseAudio whose output can be recorded."""

import os
import subprocess
import tempfile
import time
from contextlib import contextmanager

import numpy as np

RATE = 44_100


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return result


@contextmanager
def private_pulseaudio():
    """Yields its address. It has two silent outputs, `first` (the default) and `second`."""
    with tempfile.TemporaryDirectory() as home:
        modules = [f"module-native-protocol-unix socket={home}/socket auth-anonymous=1"]
        # Without norewinds a null sink works in blocks of two seconds.
        modules += [f"module-null-sink sink_name={name} norewinds=1 rate={RATE}" for name in ("first", "second")]
        command = ["pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", *(f"--load={m}" for m in modules)]
        private = {"PATH": os.environ["PATH"], "HOME": home, "XDG_RUNTIME_DIR": home}
        with subprocess.Popen(command, env=private, stderr=subprocess.DEVNULL) as server:
            try:
                ask = ["pactl", f"--server=unix:{home}/socket", "list", "short", "sinks"]
                wait_until(lambda: b"second" in subprocess.run(ask, capture_output=True, env=private).stdout)
                yield f"unix:{home}/socket"
            finally:
                server.kill()


class Recording:
    """Mono, at RATE, from the server in PULSE_SERVER."""

    def __init__(self, sink="first"):
        self._sink = sink

    def __enter__(self):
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
    def pitch(self):
        return np.abs(np.fft.rfft(self.samples)).argmax() * RATE / len(self.samples)
