"""Starting the app, and ending it."""

import gc
import logging
import signal
import socket
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtCore import QSocketNotifier, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox, QProgressBar, QProgressDialog

from playlistgen.app.diagnostics.recovery import Recovery
from playlistgen.app.library.library import Library, library_file
from playlistgen.domain import DamagedError, PlaylistgenError, shown_path
from playlistgen.gui.desktop.arrivals import Arrivals
from playlistgen.gui.desktop.instance import Instance, launched_at
from playlistgen.gui.desktop.system import this_system
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.shell.window import Window
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.dialogs import message_box

_FIRST_SCAN_MS = 1000
_UPGRADE_POLL_SECONDS = 0.05


class _ErrorDialog(logging.Handler):
    """Tells the listener of an unexpected error, one dialog at a time."""

    def __init__(self, window: Window, log_file: Path) -> None:
        super().__init__(logging.ERROR)
        self._background = window.hub.background
        self._library = window.hub.library
        self._verified = False
        text = f"Something went wrong. What you have taught is safe.\n\nThe details are in {shown_path(log_file)}"
        self._box = message_box(window, text, QMessageBox.Icon.Warning)

    def emit(self, record: logging.LogRecord) -> None:
        self._background.on_window_thread(self._show)

    def _show(self) -> None:
        self._box.show()
        if not self._verified:  # a garbled row can fail in any way, and then this says what to do
            self._verified = True
            self._background.run("files", self._library.verify, on_error=self._box.setText)


def report_errors(window: Window) -> None:
    log_file = window.hub.library.data_folder / "playlistgen.log"
    to_file = RotatingFileHandler(
        log_file, maxBytes=2**20, backupCount=1, encoding="utf-8", errors="replace", delay=True
    )
    to_file.setFormatter(logging.Formatter("%(asctime)s %(threadName)s %(name)s: %(message)s"))
    logger = logging.getLogger("playlistgen")
    logger.handlers = [to_file, _ErrorDialog(window, log_file)]
    sys.excepthook = lambda *error: logger.error("Unexpected error", exc_info=error)


def _close_on_signals(window: Window, stack: ExitStack) -> None:
    # Python handles a signal only when it runs, so the signal must also wake Qt's loop.
    waker, woken = (stack.enter_context(end) for end in socket.socketpair())
    waker.setblocking(False)
    stack.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(waker.fileno()))
    notifier = QSocketNotifier(woken.fileno(), QSocketNotifier.Type.Read, window)
    notifier.activated.connect(lambda: (woken.recv(16), QApplication.closeAllWindows(), QApplication.exit()))
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: None)


def _upgraded(data_folder: Path | None, model_folder: Path | None) -> Library:
    """It shows the progress, if the library is of an earlier release."""
    shares: list[float] = []
    with ThreadPoolExecutor(1, "opening") as pool:
        opening = pool.submit(Library, data_folder, model_folder, on_upgrade=shares.append)
        dialog = None
        while not wait([opening], _UPGRADE_POLL_SECONDS).done:
            if shares:
                dialog = dialog or _upgrade_dialog()
                dialog.setValue(round(99 * shares[-1]))
                QApplication.processEvents()
    if dialog:
        dialog.hide()
    return opening.result()


def _upgrade_dialog() -> QProgressDialog:
    theme.apply("system")
    text = "Bringing your library up to date for this version.\nNothing is lost if this is interrupted."
    dialog = QProgressDialog(text, "", 0, 100)
    dialog.setWindowTitle("playlistgen")
    dialog.setCancelButton(None)
    dialog.setBar(QProgressBar(textVisible=False, maximum=100))
    dialog.show()
    return dialog


def _open_library(data_folder: Path | None, model_folder: Path | None = None) -> Library:
    try:
        return _upgraded(data_folder, model_folder)
    except DamagedError:
        recovery = Recovery(data_folder)
        if not agrees_to_recover(recovery):
            raise
    message_box(None, recovery.run()).exec()
    return _upgraded(data_folder, model_folder)


def agrees_to_recover(recovery: Recovery) -> bool:
    theme.apply("system")
    offer = f"There is a backup from {recovery.backup_date}." if recovery.backup else "There is no backup."
    comfort = "What is left of it will be kept, and your music files are not affected."
    text = f"Your library is damaged or missing. {offer}\n\n{comfort}"
    box = message_box(None, text, QMessageBox.Icon.Warning)
    agree = box.addButton("Restore the backup" if recovery.backup else "Start afresh", box.ButtonRole.AcceptRole)
    box.addButton("Quit", box.ButtonRole.RejectRole)
    box.exec()
    return box.clickedButton() is agree


def run_window(data_folder: Path | None, paths: Sequence[Path], model_folder: Path | None = None) -> int:
    app = QApplication(["playlistgen"])
    app.setDesktopFileName("playlistgen")
    app.setWindowIcon(theme.app_icon())
    font = app.font()
    font.setPointSizeF(max(font.pointSizeF(), 10))
    app.setFont(font)
    with ExitStack() as stack:
        try:
            # First, so that a library is never upgraded or recovered under a window that has it open.
            instance = stack.enter_context(closing(Instance(library_file(data_folder).parent)))
            if not instance.claim_or_hand_over(paths):
                return 0
            library = stack.enter_context(_open_library(data_folder, model_folder))
            hub = stack.enter_context(closing(Hub(library)))
            window = Window(hub)
        except PlaylistgenError as error:
            print(f"playlistgen: {error}", file=sys.stderr)
            theme.apply("system")
            message_box(None, str(error), QMessageBox.Icon.Critical).exec()
            return 1
        report_errors(window)
        _close_on_signals(window, stack)
        app.setQuitOnLastWindowClosed(False)
        window.left.connect(app.exit)
        arrivals = Arrivals(window, window.receive)
        instance.serve(arrivals.add)
        this_system().watch(arrivals, window.bring_back)
        window.show()
        gc.freeze()  # what is loaded by now stays, and looking through it again would stall the window
        gc.enable()
        QTimer.singleShot(_FIRST_SCAN_MS, hub.scanner.keep_watch)
        if paths:
            arrivals.add(paths, launched_at())
        return app.exec()
