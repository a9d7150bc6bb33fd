"""One window for each library. A second launch hands its files to the first."""

import hashlib
import json
import os
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QLockFile
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from playlistgen.domain import PlaylistgenError

_WAIT_SECONDS = 15


class Instance:
    def __init__(self, data_folder: Path) -> None:
        self._lock = QLockFile(str(data_folder / "window.lock"))
        self._lock.setStaleLockTime(0)  # stale only when its process is gone
        self._name = f"playlistgen-{hashlib.sha256(os.fsencode(data_folder.resolve())).hexdigest()[:16]}"
        self._server = QLocalServer()

    def claim_or_hand_over(self, paths: Sequence[Path]) -> bool:
        """True if this is the only launch. The other may be just starting or quitting, so it keeps trying."""
        deadline = time.monotonic() + _WAIT_SECONDS
        while not self._lock.tryLock(100) and self._lock.error() == QLockFile.LockError.LockFailedError:
            socket = QLocalSocket()
            socket.connectToServer(self._name)
            if socket.waitForConnected(1000):
                socket.write(json.dumps(list(map(str, paths))).encode() + b"\n")
                socket.flush()
                if socket.waitForReadyRead(_WAIT_SECONDS * 1000):
                    return False
            if time.monotonic() > deadline:
                raise PlaylistgenError("This library is open in another playlistgen window, which does not answer.")
        return True

    def serve(self, receive: Callable[[list[Path]], object]) -> None:
        def accept() -> None:
            def read() -> None:
                if socket.canReadLine():
                    paths = json.loads(bytes(socket.readLine().data()))
                    socket.write(b"\n")
                    socket.flush()
                    receive(list(map(Path, paths)))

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
