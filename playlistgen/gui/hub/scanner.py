"""Running scans behind the window, one at a time."""

import threading
import time
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from playlistgen.app.library.library import Library
from playlistgen.app.scanning.scan import Scan, ScanCancelledError, ScanProgress, ScanReport
from playlistgen.gui.hub.background import Background

_CLOSE_SECONDS = 1.5
# Folders are looked through again and again, because network shares give no word of changes.
SHORTEST_WAIT_SECONDS, _LONGEST_WAIT_SECONDS = 60.0, 3600.0
_WAIT_PER_SECOND_OF_WORK = 300
_LOOK_OUT_MS = 2000


class Scanner(QObject):
    progressed = Signal(ScanProgress)
    finished = Signal()
    reported = Signal(ScanReport)  # for a scan that the listener asked for
    model_checked = Signal(str)  # what is wrong with it, or nothing

    def __init__(self, library: Library, background: Background) -> None:
        super().__init__()
        self._library = library
        self._background = background
        self._requests: list[tuple[Sequence[Path], bool]] = []
        self._scan: Scan | None = None
        self._idle = threading.Event()
        self._idle.set()
        self.paused = False
        self._watch = QTimer(self, singleShot=True)
        self._watch.timeout.connect(self.keep_watch)
        self._watching = False
        self._look_out = QTimer(self, singleShot=True, interval=_LOOK_OUT_MS)
        self._look_out.timeout.connect(self._look_for_drives)

    def keep_watch(self) -> None:
        """Scans now, and from then on whenever some time has passed."""
        self._watching = True
        self._look_out.start()
        if self._library.folders() or not self._library.is_empty():
            self.scan(quietly=True)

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

    def remove_folder(self, folder: Path) -> None:
        """Removes a music folder. A scan of it ends without a report, and other scans carry on."""
        waiting: list[tuple[Sequence[Path], bool]] = []
        for paths, quietly in self._requests:
            others = [path for path in paths if not self._library.known_path(path).is_relative_to(folder)]
            # No paths means all folders. Such a scan still has to analyse the others, but needs no report.
            waiting.append((others, quietly or not others))
        self._requests = waiting
        if self._scan:
            self._scan.cancel()
        # In the scans' lane, so that the cancelled one cannot list the folder's songs again.
        self._background.run("scan", lambda: self._library.remove_folder(folder), lambda _: self.finished.emit())

    def pause(self, paused: bool) -> None:
        self.paused = paused
        if self._scan:
            self._scan.pause(paused)

    def _look_for_drives(self) -> None:
        def done(returned: bool) -> None:
            self._look_out.start()
            if returned:
                self.finished.emit()

        self._background.run("drives", self._library.welcome_back, done, on_error=lambda _: done(False))

    def _start_next(self) -> None:
        request = self._requests[0]
        paths, quietly = request
        scan = self._scan = self._library.new_scan(paths, None, self._on_progress)
        scan.pause(self.paused)
        self._idle.clear()
        began = time.monotonic()

        def run() -> ScanReport | None:
            try:
                return scan.run(unasked=quietly)
            except ScanCancelledError:
                return None
            finally:
                self._idle.set()

        def done(outcome: ScanReport | str | None) -> None:
            self._scan = None
            if request not in self._requests:  # its folder was removed just as it finished
                outcome = None
            if outcome is not None:
                self._requests = [other for other in self._requests if other != request]
            if isinstance(outcome, ScanReport):
                self.model_checked.emit(outcome.model_problem)
            if isinstance(outcome, str):
                self._background.failed.emit(outcome)
            elif outcome and not quietly:
                self.reported.emit(outcome)
            if self._requests:
                self._start_next()
            else:
                self.finished.emit()
                idle = isinstance(outcome, ScanReport) and not outcome.analysed
                wait = _WAIT_PER_SECOND_OF_WORK * (time.monotonic() - began) if idle or isinstance(outcome, str) else 0
                if self._watching:
                    self._watch.start(round(1000 * min(max(wait, SHORTEST_WAIT_SECONDS), _LONGEST_WAIT_SECONDS)))

        self._background.run("scan", run, done, on_error=done)

    def _on_progress(self, progress: ScanProgress) -> None:
        self._background.on_window_thread(lambda: self.progressed.emit(progress))

    def close(self) -> None:
        self._watch.stop()
        self._look_out.stop()
        if self._scan:
            self._scan.cancel()
            self._idle.wait(_CLOSE_SECONDS)
