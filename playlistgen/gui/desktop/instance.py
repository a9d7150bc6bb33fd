"""One window for each library. A second launch hands its files to the first."""

import hashlib
import json
import os
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QSysInfo
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from playlistgen.domain import PlaylistgenError, one_line
from playlistgen.gui.desktop.system import this_system

_WAIT_SECONDS = 15
# By age, since Qt cannot tell whether a process under another host name is gone. It never takes the lock of one
# that is alive, because that holds the file open and locked.
_STALE_MS = 1000


def launched_at() -> float:
    import psutil

    return psutil.Process().create_time()


class Instance:
    def __init__(self, data_folder: Path) -> None:
        with suppress(OSError):  # opening the library then names the cause
            data_folder.mkdir(parents=True, exist_ok=True)
        self._lock = QLockFile(str(data_folder / "window.lock"))
        self._lock.setStaleLockTime(_STALE_MS)
        self._name = f"playlistgen-{hashlib.sha256(os.fsencode(data_folder.resolve())).hexdigest()[:16]}"
        self._server = QLocalServer()

    def claim_or_hand_over(self, paths: Sequence[Path]) -> bool:
        """True if this is the only launch. The other may be just starting or quitting, so it keeps trying."""
        deadline = time.monotonic() + _WAIT_SECONDS
        while not self._lock.tryLock(100) and self._lock.error() == QLockFile.LockError.LockFailedError:
            socket = QLocalSocket()
            socket.connectToServer(self._name)
            if socket.waitForConnected(1000):
                this_system().let_other_launch_forward()
                socket.write(f"{json.dumps(list(map(str, paths)))}\n{launched_at()}\n".encode())
                socket.flush()
                if socket.waitForReadyRead(_WAIT_SECONDS * 1000):
                    return False
            if time.monotonic() > deadline:
                raise PlaylistgenError(self._refusal())
        return True

    def _refusal(self) -> str:
        _, host, _ = self._lock.getLockInfo()
        if host and host not in (QSysInfo.machineHostName(), os.environ.get("COMPUTERNAME")):
            return f"This library is open on the computer “{one_line(host)}”. Quit playlistgen there first."
        return "This library is open in another playlistgen window, which does not answer."

    def serve(self, receive: Callable[[list[Path], float], object]) -> None:
        """`receive` is given another launch's files, and the time at which it was started."""

        def accept() -> None:
            def read() -> None:
                message.extend(socket.readAll().data())
                if message.count(b"\n") == 2:
                    paths, started = map(json.loads, message.splitlines())
                    socket.write(b"\n")
                    socket.flush()
                    receive(list(map(Path, paths)), started)

            message = bytearray()
            socket = self._server.nextPendingConnection()
            socket.readyRead.connect(read)
            socket.disconnected.connect(socket.deleteLater)

        QLocalServer.removeServer(self._name)  # left by a crash
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(accept)
        self._server.listen(self._name)

    def close(self) -> None:
        self._server.close()
        self._lock.unlock()
