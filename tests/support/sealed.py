"""Runs the program with an empty home folder and no route out, and reads from strace what it tried."""

import os
import re
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

_INTERNET = re.compile(r"socket\(AF_(INET6?|PACKET)")
# The C library reads these files, or asks one of these services, to look a name up.
_LOOK_UP = re.compile(r'"(/etc/(resolv\.conf|hosts|gai\.conf)|[^"]*(io\.systemd\.Resolve|avahi-daemon/socket))"')
_WRITE = re.compile(r"\d+ +(open\w*\(.*O_(WRONLY|RDWR|CREAT)|(creat|mkdir|mknod|rename|link|symlink|truncate)\w*\()")
_PATH = re.compile(r'(?:<([^<>]*)>, )?"([^"]*)"')


def can_seal():
    return subprocess.run(["unshare", "--map-root-user", "--net", "true"], check=False).returncode == 0


class Sealed:
    def __init__(self, program, folder, **environment):
        self.home = folder / "home"
        self.temporary = folder / "temporary"
        self._logs = folder / "traces"
        for made in (self.home, self.temporary, self._logs):
            made.mkdir(mode=0o700)
        self._program = program
        self._environment = environment | {
            "PATH": os.environ["PATH"],
            "LANG": "C.UTF-8",
            "HOME": str(self.home),
            "TMPDIR": str(self.temporary),
            "XDG_RUNTIME_DIR": str(self.temporary),
            "PYTHONDONTWRITEBYTECODE": "1",
        }

    @contextmanager
    def started(self, *arguments):
        log = self._logs / str(len(os.listdir(self._logs)))
        trace = ["strace", "--follow-forks", "--seccomp-bpf", "--decode-fds=path", "--trace=%file,socket,connect"]
        command = ["unshare", "--map-root-user", "--net", *trace, f"--output={log}", *self._program, *arguments]
        options = {"env": self._environment, "cwd": self.home, "stdout": subprocess.PIPE, "start_new_session": True}
        with subprocess.Popen(command, **options) as process:
            try:
                yield process
            finally:
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)

    def run(self, *arguments):
        """Returns its exit status and its output."""
        with self.started(*arguments) as process:
            output, _ = process.communicate()
            return process.returncode, output.decode()

    def _calls(self):
        return [line for log in self._logs.iterdir() for line in log.read_text().splitlines()]

    def network_attempts(self):
        return [call for call in self._calls() if _INTERNET.search(call) or _LOOK_UP.search(call)]

    def written(self):
        """Every path that it made or opened for writing, even if it is gone again."""
        writes = [call for call in self._calls() if _WRITE.match(call) and " = -1 " not in call]
        return {Path(self.home, *_PATH.findall(call.partition(" = ")[0])[-1]) for call in writes}


@contextmanager
def x_server():
    """Yields its DISPLAY."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()
