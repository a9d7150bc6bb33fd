"""Asking how long a generated playlist should be, and what it may draw on."""

from collections.abc import Callable
from typing import Protocol

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QDialog, QLineEdit, QSpinBox, QWidget

from playlistgen.app.library.names import LONGEST_NAME
from playlistgen.app.playlists.generate import DEFAULT_COUNT, MOST_SONGS, Length
from playlistgen.app.wishes.answer import WishedSongs
from playlistgen.domain import Song
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.hub.view import Dialog
from playlistgen.gui.playlists.actions import save_playlist
from playlistgen.gui.songs.wishing import WishBox
from playlistgen.gui.widgets.buttons import button
from playlistgen.gui.widgets.layout import Form, column, label, row


class LengthChoice(QWidget):
    changed = Signal()

    def __init__(self, count: int = DEFAULT_COUNT, fewest: int = 1, most: int = MOST_SONGS) -> None:
        super().__init__()
        self.amount = QSpinBox(minimum=fewest, maximum=most, value=count)
        self.unit = QComboBox()
        self.amount.setAccessibleName("Length")
        self.amount.setKeyboardTracking(False)
        self.unit.setAccessibleName("Unit of length")
        self.unit.addItems(["songs", "minutes"])
        self._typed = False
        self.amount.valueChanged.connect(lambda: setattr(self, "_typed", True))
        self.unit.currentIndexChanged.connect(lambda minutes: self._suggest(60 if minutes else count))
        self.unit.currentIndexChanged.connect(self.changed)
        self.amount.valueChanged.connect(self.changed)
        self.setLayout(row(self.amount, self.unit, None))

    def _suggest(self, amount: int) -> None:
        """A number that the listener has typed stays."""
        self.amount.interpretText()
        if not self._typed:
            self.amount.setValue(amount)
            self._typed = False

    @property
    def value(self) -> Length:
        self.amount.interpretText()
        return Length(minutes=self.amount.value()) if self.unit.currentIndex() else Length(self.amount.value())


class Maker(Protocol):
    def __call__(self, length: Length, *, words: str) -> list[Song]: ...


class GenerateDialog(Dialog):
    def __init__(self, parent: QWidget, hub: Hub, name: str, make: Maker) -> None:
        super().__init__(parent, hub)
        self.setWindowTitle("Make a playlist")
        self._make = make
        self.name = QLineEdit(name, maxLength=LONGEST_NAME)
        self.length = LengthChoice()
        self.search = WishBox(hub, "Any, or e.g. calm jazz, no vocals", self._on_found)
        self.trouble = label(kind="bad", wrap=True)
        form = Form()
        for text, field in (("Name", self.name), ("Length", self.length), ("Songs", self.search)):
            form.addRow(text, field)
        self._go = button("Make playlist", self._generate, kind="primary")
        self._go.setDefault(True)
        self.setLayout(
            column(
                form,
                self.search.chips,
                self.trouble,
                None,
                row(None, button("Cancel", self.reject), self._go),
                margins=(20, 20),
            )
        )
        self.setMinimumWidth(460)
        if not name:
            self.search.setFocus()

    def _on_found(self, found: WishedSongs) -> None:
        wish = found.wish
        if wish.minutes or wish.songs:
            self.length.unit.setCurrentIndex(bool(wish.minutes))
            self.length.amount.setValue(round(wish.minutes or wish.songs))

    def _generate(self) -> None:
        length = self.length.value
        words = self.search.text()

        def made(songs: list[Song]) -> None:
            name = self.name.text().strip() or words.strip().capitalize()[:LONGEST_NAME] or "From My mix"
            save_playlist(self._hub, name, [song.id for song in songs], show=True)
            self.accept()

        def refuse(message: str) -> None:
            self.trouble.setText(message)
            self._go.setEnabled(True)

        self._go.setEnabled(False)
        self._hub.background.run("think", lambda: self._make(length, words=words), made, key=self, on_error=refuse)


def ask_length(parent: QWidget, title: str, prompt: str, count: int, then: Callable[[Length], object]) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    length = LengthChoice(count)
    (go := button(title, dialog.accept, kind="primary")).setDefault(True)
    buttons = row(None, button("Cancel", dialog.reject), go)
    dialog.setLayout(column(label(prompt, wrap=True), length, 6, buttons, gap=12, margins=(20, 20)))
    dialog.setMinimumWidth(380)
    dialog.accepted.connect(lambda: then(length.value))
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
