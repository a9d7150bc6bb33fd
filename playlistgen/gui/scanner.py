"""Running scans behind the window, one at a time."""

import threading
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from playlistgen.app.library import Library
from playlistgen.app.scan import Scan, ScanCancelledError, ScanProgress, ScanReport
from playlistgen.gui.background import Background

_CLOSE_SECONDS = 1.5


class Scanner(QObject):
    progressed = Signal(ScanProgress)
    finished = Signal()
    reported = Signal(ScanReport)  # for a scan that the listener asked for

    def __init__(self, library: Library, background: Background) -> None:
        super().__init__()
        self._library = library
        self._background = background
        self._requests: list[tuple[Sequence[Path], bool]] = []
        self._scan: Scan | None = None
        self._idle = threading.Event()
        self._idle.set()
        self.paused = False

    @property
    def busy(self) -> bool:
        return self._scan is not None

    def scan(self, paths: Sequence[Path] = (), quietly: bool = False) -> None:
        """What the listener asks for goes first; the scan it interrupts resumes afterwards."""
        if quietly and self._scan:
            return
        self._requests.insert(0, (paths, quietly))
        self.paused &= quietly
        if self._scan:
            self._scan.cancel()
        else:
            self._start_next()

    def pause(self, paused: bool) -> None:
        self.paused = paused
        if self._scan:
            self._scan.pause(paused)

    def _start_next(self) -> None:
        request = paths, quietly = self._requests[0]
        scan = self._scan = Scan(self._library.store, paths, None, self._on_progress)
        scan.pause(self.paused)
        self._idle.clear()

        def run() -> ScanReport | None:
            try:
                return scan.run()
            except ScanCancelledError:
                return None
            finally:
                self._idle.set()

        def done(outcome: ScanReport | str | None) -> None:
            self._scan = None
            if outcome is not None:
                self._requests = [other for other in self._requests if other != request]
            if isinstance(outcome, str):
                self._background.failed.emit(outcome)
            elif outcome and not quietly:
                self.reported.emit(outcome)
            if self._requests:
                self._start_next()
            else:
                self.finished.emit()

        self._background.run("scan", run, done, on_error=done)

    def _on_progress(self, progress: ScanProgress) -> None:
        self._background.on_window_thread(lambda: self.progressed.emit(progress))

    def close(self) -> None:
        if self._scan:
            self._scan.cancel()
            self._idle.wait(_CLOSE_SECONDS)
