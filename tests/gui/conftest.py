import logging

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from playlistgen import Library
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.shell.window import Window

from support.driver import Driver


@pytest.fixture
def launch(qtbot, caplog):
    """Opens the real window on a data folder. Launching again quits the earlier one first."""
    opened = []

    def quit_():
        while opened:
            window = opened.pop()
            window.close()
            window.hub.close()
            window.hub.library.close()
            window.deleteLater()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def launch(data_folder):
        quit_()
        opened.append(window := Window(Hub(Library(data_folder))))
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        return Driver(qtbot, window)

    yield launch
    quit_()
    assert [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR] == []


@pytest.fixture
def app(speakers, launch, data_folder):
    return launch(data_folder)
