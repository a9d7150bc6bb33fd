"""Using the window as a listener does: with clicks, keys and drops."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QContextMenuEvent, QDragEnterEvent, QDragMoveEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLineEdit, QMenu

from playlistgen.gui.songs.dragging import song_data
from playlistgen.gui.songs.song_rows import button_areas

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class Driver:
    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.hub = qtbot, window, window.hub
        self.library, self.bar = window.hub.library, window.player_bar

    @property
    def view(self):
        return self.window.view

    @property
    def playing(self):
        return self.hub.state.song and self.hub.state.song.title

    @property
    def toast(self):
        return self.window.toast.text.text()

    def until(self, condition, seconds=40):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=seconds * 1000)
        return condition()

    def hear(self):
        self.hub.jukebox.wait()
        self.until(lambda: (playing := self.hub.jukebox.current) and playing.hearing.heard > 0)

    def settle(self):
        self.hub.jukebox.wait()
        QApplication.processEvents()

    def click(self, target, within=None):
        """A button, or the visible one with that text or accessible name."""
        if isinstance(target, str):
            name, buttons = target, lambda: (within or self.window).findChildren(QAbstractButton)
            target = self.until(
                lambda: [
                    b
                    for b in buttons()
                    if b.isVisible() and b.isEnabled() and name in (b.text().strip(), b.accessibleName())
                ]
            )[0]
        QTest.mouseClick(target, LEFT)

    def keys(self, keys):
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)
        QTest.keySequence(self.window, QKeySequence(keys))

    def go(self, place):
        sidebar = self.window.sidebar
        (item,) = self.until(lambda: sidebar.findItems(place, Qt.MatchFlag.MatchExactly))
        QTest.mouseClick(sidebar.viewport(), LEFT, pos=sidebar.visualItemRect(item).center())
        return self.view

    def row_point(self, view, row):
        columns = [column.key for column in getattr(view.model(), "columns", ())]
        index = view.model().index(row, columns.index("title") if columns else 0)
        view.scrollTo(index)
        return view.visualRect(index).center()

    def click_row(self, view, row, double=False, modifier=PLAIN):
        QTest.mouseClick(view.viewport(), LEFT, modifier, self.row_point(view, row))
        if double:
            QTest.mouseDClick(view.viewport(), LEFT, pos=self.row_point(view, row))

    def row_button(self, view, row, name):
        areas = button_areas(view.rows[row], view.visualRect(view.model().index(row, 0)))
        (area,) = [area for action, area in areas if action.name.startswith(name)]
        QTest.mouseClick(view.viewport(), LEFT, pos=area.center())

    def choose(self, menu, *path):
        """Triggers a menu's entry; several names lead through sub-menus."""
        menu.aboutToShow.emit()
        entry = menu
        for name in path:
            entry.aboutToShow.emit() if entry is not menu else None
            entries = {action.text().replace("&&", "&"): action for action in entry.actions()}
            action = entries[name]
            entry = next((sub for sub in menu.findChildren(QMenu) if sub.menuAction() is action), action)
        assert entry.isEnabled()
        entry.trigger()
        menu.close()

    def context_menu(self, widget, point, *path):
        QApplication.sendEvent(
            widget, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, widget.mapToGlobal(point))
        )
        self.choose(QApplication.activePopupWidget(), *path)

    def row_menu(self, view, row, *path):
        if not view.selectionModel().isRowSelected(row):
            self.click_row(view, row)
        self.context_menu(view.viewport(), self.row_point(view, row), *path)

    def button_menu(self, name, *path):
        (button,) = [
            b for b in self.window.findChildren(QAbstractButton) if b.isVisible() and b.accessibleName() == name
        ]
        self.choose(button.menu(), *path)

    def dialog(self):
        return self.until(lambda: [d for d in self.window.findChildren(QDialog) if d.isVisible()])[-1]

    def answer(self, text):
        dialog = self.dialog()
        dialog.findChild(QLineEdit).setText(text)
        dialog.accept()

    def drop(self, widget, point, song_ids=(), paths=()):
        data = song_data(song_ids) if song_ids else QMimeData()
        if paths:
            data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        details = (Qt.DropAction.CopyAction, data, LEFT, PLAIN)
        for event in (
            QDragEnterEvent(point, *details),
            QDragMoveEvent(point, *details),
            QDropEvent(QPointF(point), *details),
        ):
            QApplication.sendEvent(widget, event)

    def titles(self, view):
        if hasattr(view, "rows"):
            return [row.song.title for row in view.rows]
        return [song.title for song in self.library.songs_by_id(view.ids)]
