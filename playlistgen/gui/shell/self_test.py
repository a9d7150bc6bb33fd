"""Opening the window and its main views, for `doctor --self-test`."""

import os
import sys
import time
from contextlib import closing
from importlib import import_module
from pkgutil import walk_packages

from PySide6.QtWidgets import QApplication

from playlistgen import gui
from playlistgen.app.diagnostics.self_test import require
from playlistgen.app.library.library import Library
from playlistgen.gui import desktop
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.map.view import MapView
from playlistgen.gui.shell.window import Window
from playlistgen.gui.widgets import theme

_WAIT_SECONDS = 30


def open_main_views(library: Library, on_screen: bool) -> str:
    if not on_screen:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    app = QApplication.instance() or QApplication(["playlistgen"])
    assert isinstance(app, QApplication)
    # Most are named only in strings, so a bundle could lack one.
    others = {f"{desktop.__name__}.{name}" for name in ("windows", "macos", "mpris", "session_bus")}
    for module in walk_packages(gui.__path__, f"{gui.__name__}."):
        if module.name not in others:
            import_module(module.name)
    errors = list[BaseException]()
    sys.excepthook = lambda kind, error, trace: errors.append(error)  # Qt would only print them
    with closing(Hub(library)) as hub, closing(Window(hub)) as window:
        window.show()
        for name in ("now playing", "history", "library", "shelves", "map"):
            hub.go(name)
            app.processEvents()
        view = window.view
        deadline = time.monotonic() + _WAIT_SECONDS
        assert isinstance(view, MapView)
        while not view.canvas.label_areas and time.monotonic() < deadline:
            app.processEvents()
            time.sleep(0.01)
        require(not errors, f"{errors!r}")
        require(view.canvas.label_areas, "the map was not drawn")
        require(not theme.app_icon().pixmap(32).isNull(), "its icon is missing")
    return f"it opened ({app.platformName()}) and drew the map"
