"""All that is known of a song, and correcting the tags of one song or many."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QGridLayout, QLineEdit, QPlainTextEdit, QTabWidget, QWidget
from shiboken6 import isValid

from playlistgen.app.library.corrections import correct_tags, corrections_of, take_back_corrections
from playlistgen.app.library.song_files import file_facts
from playlistgen.domain import CORRECTABLE, Song, counted, describe_song, shown_path
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.hub.view import Dialog
from playlistgen.gui.songs.same_song import settle_songs
from playlistgen.gui.widgets.buttons import button
from playlistgen.gui.widgets.layout import Form, Line, column, label, panel, row, tip

# Each tag's row, first column and number of columns.
_PLACES = {
    "title": (0, 0, 3), "artist": (1, 0, 3), "album": (2, 0, 3), "album_artist": (3, 0, 3), "genre": (4, 0, 1),
    "composer": (4, 1, 2), "year": (5, 0, 1), "disc": (5, 1, 1), "track": (5, 2, 1), "work": (6, 0, 1),
    "movement": (6, 1, 2),
}  # fmt: skip
_MOST_COMPARED = 2000
_MOST_COPIES = 6


def show_in_folder(song: Song) -> None:
    QDesktopServices.openUrl(QUrl.fromEncoded(song.path.parent.as_uri().encode()))


class SongInfo(Dialog):
    def __init__(self, hub: Hub, song_ids: Sequence[int]) -> None:
        super().__init__(hub.window, hub)
        self._song_ids = song_ids
        songs = hub.library.songs_by_id(song_ids[:_MOST_COMPARED])
        corrections = corrections_of(hub.library, song_ids)
        self.setWindowTitle("Song info" if len(songs) == 1 else f"Correct {counted(len(song_ids), 'song')}")
        self.fields = {name: QLineEdit() for name in CORRECTABLE}
        self._before: dict[str, str] = {}
        grid = QGridLayout()
        grid.setVerticalSpacing(6)
        for name, (line, first, count) in _PLACES.items():
            in_files = {own[name].in_file for own in corrections.values() if name in own}
            caption = self._fill(name, songs, in_files)
            grid.addWidget(caption, line, 2 * first)
            grid.addWidget(self.fields[name], line, 2 * first + 1, 1, 2 * count - 1)
        self.trouble = label("Corrections are kept in the library. Your files are never changed.", "small", True)
        self.pages = QTabWidget()
        self.pages.addTab(panel(column(grid, self.trouble, None, margins=(0, 8))), "Tags")
        if len(songs) == 1:
            self._add_pages(songs[0])
        take_back = button(
            "Use the files’ tags again" if songs[1:] else "Use the file’s tags again", self._take_back, "undo"
        )
        take_back.setVisible(bool(corrections))
        (save := button("Save", self._save, kind="primary")).setDefault(True)
        self.setLayout(column(self.pages, row(take_back, None, button("Cancel", self.reject), save), margins=(20, 12)))
        self.resize(640, 0)
        self.fields["title" if len(songs) == 1 else "album"].setFocus()

    def _fill(self, name: str, songs: Sequence[Song], in_files: set[str | int | None]) -> QWidget:
        """Returns the field's caption."""
        field = self.fields[name]
        values = {str(getattr(song, name) or "") for song in songs}
        self._before[name] = values.pop() if len(values) == 1 else ""
        field.setText(self._before[name])
        field.setCursorPosition(0)
        field.setPlaceholderText("Differs" if values else "")
        field.setAccessibleName(text := name.replace("_", " ").capitalize())
        caption = label(text, "eyebrow" if in_files else "dim")
        if in_files:
            for part in (field, caption):
                part.setToolTip(tip(f"Corrected. In the file: {next(iter(in_files)) or 'nothing'}"))
        return caption

    def _add_pages(self, song: Song) -> None:
        form = Form()
        for name, text in describe_song(song).items():
            form.addRow(name, Line(text))
        form.addRow("Format", kind := Line())
        path = label(shown_path(song.path), wrap=True)
        path.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        form.addRow("File", path)
        for other in self._hub.library.other_copies(song.id)[:_MOST_COPIES]:
            where = shown_path(other.path) if other.playable else f"{other.caption}, whose file is not here"
            apart = button("Not the same", partial(self._separate, song, other))
            form.addRow("Same song as", row((Line(where), 1), apart))
        folder = row(button("Show in folder", partial(show_in_folder, song), "folder-outline"), None)
        self.pages.addTab(panel(column(form, folder, None, margins=(0, 8))), "About")
        self.raw = QPlainTextEdit(readOnly=True)
        self.raw.setAccessibleName("Every tag in the file")
        self.pages.addTab(panel(column(self.raw, margins=(0, 8))), "In the file")

        def show(facts: tuple[str, Mapping[str, str]]) -> None:
            kind.setText(facts[0])
            self.raw.setPlainText(
                "\n".join(f"{name}: {text}" for name, text in facts[1].items()) or "No tags can be read."
            )

        self._hub.background.run("files", partial(file_facts, self._hub.library, song), show, key=self)

    def _separate(self, song: Song, other: Song) -> None:
        self.reject()
        settle_songs(self._hub, song, other.id, same=False)

    def _save(self) -> None:
        typed = {name: field.text() for name, field in self.fields.items() if field.text() != self._before[name]}
        if typed:
            self._change(partial(correct_tags, self._hub.library, self._song_ids, typed), "corrected")
        else:
            self.accept()

    def _take_back(self) -> None:
        self._change(partial(take_back_corrections, self._hub.library, self._song_ids), "as tagged again")

    def _change(self, change: Callable[[], None], done: str) -> None:
        hub = self._hub

        def tell(_: None) -> str:
            if isValid(self):
                self.accept()
            return f"{counted(len(self._song_ids), 'song')} {done}."

        hub.change(change, tell, lambda cause: self._refuse(cause) if isValid(self) else hub.notify(cause))

    def _refuse(self, cause: str) -> None:
        self.pages.setCurrentIndex(0)
        self.trouble.setText(cause)
        self.trouble.setProperty("kind", "bad")
        self.style().polish(self.trouble)
