"""What stations leave alone: whole folders and genres, and single songs."""

import math
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import Any, ClassVar

from PySide6.QtWidgets import QCheckBox, QInputDialog

from playlistgen.app.catalog.kept_out import KeptOut
from playlistgen.domain import Topic, counted, shown_path
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.hub.view import View
from playlistgen.gui.songs.song_list import SongList
from playlistgen.gui.songs.song_rows import Row, RowAction
from playlistgen.gui.widgets.buttons import button
from playlistgen.gui.widgets.dialogs import ask_folder
from playlistgen.gui.widgets.inputs import NameList, limit_box
from playlistgen.gui.widgets.layout import Form, column, label, row


class KeptOutPage(View):
    topics: ClassVar = {Topic.KEPT_OUT}

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.rules = NameList("Kept out")
        self.count = label(kind="dim")
        self.minutes = limit_box(1440, 5, "minutes")
        self.minutes.setKeyboardTracking(False)
        self.minutes.setValue(round(hub.library.kept_out.longer_than_minutes))
        self.minutes.valueChanged.connect(lambda minutes: self._change(replace, longer_than_minutes=minutes))
        self._let_in = button("Let in again", self._remove, "minus")
        buttons = row(
            button("Folder…", self._choose_folder, "plus"),
            button("Genre…", self._choose_genre, "plus"),
            self._let_in,
            None,
            self.count,
        )
        form = Form()
        form.addRow("Also keep out files longer than", self.minutes)
        self.speech = QCheckBox("Keep out audiobooks and podcasts, as their tags tell")
        self.speech.setChecked(hub.library.kept_out.speech)
        self.speech.toggled.connect(lambda on: self._change(replace, speech=on))
        about = "These songs stay playable, but never turn up on a station or the map."
        self.setLayout(column(label(about, "dim", True), self.rules, buttons, 8, self.speech, form, margins=(0, 14)))

    def refresh(self) -> None:
        rules = self.hub.library.kept_out
        self.rules.show_names([*map(shown_path, rules.folders), *(f"Genre: {genre}" for genre in rules.genres)])
        self._let_in.setEnabled(self.rules.count() > 0)
        self.count.setText(f"{counted(len(self.hub.library.kept_out_ids()), 'song')} kept out")

    def _change(self, change: Callable[..., KeptOut], **arguments: Any) -> None:
        library = self.hub.library
        self.hub.edit(lambda: library.keep_out(change(library.kept_out, **arguments)))

    def _choose_folder(self) -> None:
        ask_folder(
            self,
            "Choose a folder to keep out",
            str(next(iter(self.hub.library.folders()), "")),
            lambda folder: self._change(KeptOut.with_also, folders=[str(self.hub.library.known_path(folder))]),
        )

    def _choose_genre(self) -> None:
        dialog = QInputDialog(self)
        dialog.setWindowTitle("Keep out a genre")
        dialog.setLabelText("Genre")
        dialog.setComboBoxEditable(True)
        dialog.setComboBoxItems(self.hub.library.genres(settled=False))
        dialog.textValueSelected.connect(
            lambda genre: self._change(KeptOut.with_also, genres=[genre]) if genre.strip() else None
        )
        dialog.open()

    def _remove(self) -> None:
        rules = self.hub.library.kept_out
        gone = self.rules.currentRow()
        if gone < len(rules.folders):
            self._change(KeptOut.without, folders=[rules.folders[gone]])
        else:
            self._change(KeptOut.without, genres=[rules.genres[gone - len(rules.folders)]])


class RestingPage(View):
    topics: ClassVar = {Topic.RESTS}

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        advice = "Songs that you mark “Not now” or “Never play this” are listed here."
        self.list = SongList(hub, "Resting songs", advice, always_buttons=True)
        self.setLayout(column(self.list, margins=(0, 14)))

    def refresh(self) -> None:
        library = self.hub.library
        rows = []
        for song in library.songs_by_id(resting := library.resting()):
            until = resting[song.id]
            badge = ("Never", "bad") if until == math.inf else (f"Until {datetime.fromtimestamp(until):%d %b}", "dim")
            wake = RowAction("close", "Allow it again", partial(self.hub.edit, partial(library.wake, song)), True)
            rows.append(Row(song, "", *badge, (wake,)))
        self.list.show_rows(rows)
