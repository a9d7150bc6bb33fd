"""One device: its space, its sync, and what goes on it."""

import math
import os
from functools import partial
from typing import Any, ClassVar

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFileDialog,
    QMenu,
    QProgressBar,
    QSpinBox,
    QTreeWidget,
    QTreeWidgetItem,
)

from playlistgen.app.devices.device import (
    MOST_HOURS,
    Device,
    all_devices,
    change_device,
    put_on,
    remove_device,
    take_off,
)
from playlistgen.app.playlists.exporting import MEGABYTE
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.app.stations.starting import kept_and_recent
from playlistgen.domain import TOP, Topic, calendar_day, counted, shown_path
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.hub.view import MARGINS, View
from playlistgen.gui.songs.dragging import RowDrops
from playlistgen.gui.songs.song_table import SongTable
from playlistgen.gui.widgets import theme
from playlistgen.gui.widgets.buttons import add_action, button, menu_button
from playlistgen.gui.widgets.dialogs import ask_name, confirm, show_list
from playlistgen.gui.widgets.inputs import KeptKeys, limit_box
from playlistgen.gui.widgets.layout import Line, column, label, row

_FORMATS = {
    "aac": "AAC, for any phone",
    "mp3": "MP3, for anything",
    "opus": "Opus, the smallest",
    "keep": "As they are",
}
Choice = tuple[str, str, int]  # its text, the device's field, and its id, or 0 for a field that is a switch


class DeviceView(View):
    topics: ClassVar = {Topic.PLAYLISTS, Topic.STATIONS, Topic.SHELVES}

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self._id = 0
        self._device: Device | None = None
        self._choices: list[Choice] = []
        self._name, self._facts = Line(kind="title"), Line(kind="dim")
        self.sync = button("Sync", self._sync_or_stop, "sync", "primary")
        self._bar = QProgressBar(textVisible=False, maximum=1000)
        self._bar.setAccessibleName("Space used, or the sync’s progress")
        self.status = label(wrap=True)
        self._left_out = button("What was left out", self._list_left_out, kind="tab")
        self.format = QComboBox()
        self.format.setAccessibleName("Format")
        for key, text in _FORMATS.items():
            self.format.addItem(text, key)
        self.format.activated.connect(lambda: self._change(format=self.format.currentData()))
        self.limit = limit_box(10**7, 500, "MB")
        self.hours = QSpinBox(minimum=1, maximum=MOST_HOURS, suffix=" h of each station")
        for box, name, field in ((self.limit, "Size limit", "megabytes"), (self.hours, "Hours", "hours")):
            box.setAccessibleName(name)
            box.setKeyboardTracking(False)
            box.valueChanged.connect(lambda value, field=field: self._change(**{field: value}))
        self.automatic = QCheckBox("Sync by itself")
        self.automatic.setToolTip("Whenever its folder appears, and when the mixes are renewed")
        self.automatic.clicked.connect(lambda on: self._change(automatic=on))
        self.contents = QTreeWidget()
        self.contents.setAccessibleName("What goes on it")
        self.contents.setHeaderHidden(True)
        self.contents.setRootIsDecorated(False)
        KeptKeys(self.contents, "Space")
        self.contents.itemChanged.connect(self._on_ticked)
        self.table = SongTable(hub, "Device", ("title", "album"))
        self.table.advice = "Drop albums or songs on this device in the sidebar."
        self.table.delete_pressed.connect(self._take_off)
        self.table.menu_opening.connect(lambda menu: add_action(menu, "Take off the device", self._take_off, "close"))
        RowDrops(self.table, lambda ids, place, from_here: self._put_on(ids))
        heading = row(
            (column(Line("Device", "eyebrow"), self._name, self._facts, gap=2), 1),
            self.sync,
            menu_button("More for this device", self._fill_menu),
        )
        left = column(label("What goes on it", "heading"), (self.contents, 1), row(self.hours, None))
        right = column(label("Albums and songs", "heading"), (self.table, 1))
        self.setLayout(column(
            heading, self._bar, row((self.status, 1), self._left_out),
            row(self.format, label("at most", "dim"), self.limit, 8, self.automatic, None), 4,
            (row((left, 1), (right, 1), gap=24), 1), gap=10, margins=MARGINS,
        ))  # fmt: skip
        hub.syncer.changed.connect(self._show_state)

    def present(self, subject: object) -> None:
        assert isinstance(subject, int)
        self._id = subject
        self.hub.syncer.look()
        self.invalidate()

    def _change(self, **changes: Any) -> None:
        def refuse(cause: str) -> None:
            self.hub.notify(cause)
            self.invalidate()

        self.hub.edit(partial(change_device, self.hub.library, self._id, **changes), on_error=refuse)

    def _list_choices(self) -> list[Choice]:
        library = self.hub.library
        tree = self.hub.shelves.tree()
        return [
            ("Today’s mixes", "mixes", 0),
            ("Fill the rest with what I am likeliest to want", "fill", 0),
            ("Liked songs", "liked", 0),
            *((f"Playlist: {each.name}", "playlists", each.id) for each in Playlist.all(library)),
            *((f"Station: {each.name}", "stations", each.id) for each in kept_and_recent(library)[0]),
            *((f"Shelf: {tree.path(id_)}", "shelves", id_) for id_ in tree.under(TOP) if id_ != TOP),
        ]

    def refresh(self) -> None:
        self._device = device = next((each for each in all_devices(self.hub.library) if each.id == self._id), None)
        if not device:
            self.hub.go("home")
            return
        self._name.setText(device.name)
        self.format.setCurrentIndex(self.format.findData(device.format))
        self.automatic.setChecked(device.automatic)
        self.hours.setVisible(bool(device.stations))
        self.table.show_songs(self.hub.library.shown_ids(device.song_ids))
        with QSignalBlocker(self.limit), QSignalBlocker(self.hours), QSignalBlocker(self.contents):
            self.limit.setValue(math.ceil(device.megabytes))
            self.hours.setValue(math.ceil(device.hours))
            if self._choices != (choices := self._list_choices()):
                self._choices = choices
                self.contents.clear()
                self.contents.addTopLevelItems([QTreeWidgetItem([text]) for text, _, _ in choices])
            for place, (_, field, id_) in enumerate(choices):
                is_on = id_ in getattr(device, field) if id_ else getattr(device, field)
                if item := self.contents.topLevelItem(place):
                    item.setCheckState(0, Qt.CheckState.Checked if is_on else Qt.CheckState.Unchecked)
        self._show_state()

    def _show_state(self) -> None:
        if not (device := self._device):
            return
        state = self.hub.syncer.state(device.id)
        limit = f" of {device.megabytes:,.0f}" if device.megabytes else ""
        facts = (counted(device.songs, "song"), f"{device.used / MEGABYTE:,.0f}{limit} MB", shown_path(device.path))
        self._facts.setText("  ·  ".join(facts))
        self._bar.setValue(round(1000 * (device.fullness if state.share is None else state.share)))
        self.sync.setText(" Sync" if state.share is None else " Stop")
        theme.set_icon(self.sync, "sync" if state.share is None else "stop", "on_accent")
        self.sync.setEnabled(state.is_present is not False or state.share is not None)
        self._left_out.setVisible(bool(state.left_out))
        if state.share is not None:
            self.status.setText(f"Syncing: {state.share:.0%}. Do not unplug it.")
        elif state.is_present is False:
            self.status.setText("It is not here. Plug it in, or choose “Its folder has moved” in its menu.")
        else:
            last = f"Last synced on {calendar_day(device.synced_at)}." if device.synced_at else ""
            self.status.setText(state.outcome or last or "Tick what should go on it, and press Sync.")

    def _sync_or_stop(self) -> None:
        state = self.hub.syncer.state(self._id)
        state.is_stopping = state.share is not None
        if not state.is_stopping:  # through the lane of edits, so that it comes after those just asked for
            self.hub.edit(lambda: self._id, self.hub.syncer.sync)

    def _list_left_out(self) -> None:
        show_list(self, "These are not on the device.", self.hub.syncer.state(self._id).left_out)

    def _on_ticked(self, item: QTreeWidgetItem) -> None:
        _, field, id_ = self._choices[self.contents.indexOfTopLevelItem(item)]
        is_on = item.checkState(0) == Qt.CheckState.Checked
        if id_:
            self.hub.edit(partial(put_on if is_on else take_off, self.hub.library, self._id, field, [id_]))
        else:
            self._change(**{field: is_on})

    def _put_on(self, song_ids: list[int]) -> None:
        self.hub.edit(partial(put_on, self.hub.library, self._id, "song_ids", song_ids))

    def _take_off(self) -> None:
        self.hub.edit(partial(take_off, self.hub.library, self._id, "song_ids", self.table.selected_ids()))

    def _move(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Where is the device’s folder now?"):
            self._change(folder=os.fsencode(folder))

    def _fill_menu(self, menu: QMenu) -> None:
        name = self._name.text()
        remove = partial(self.hub.edit, partial(remove_device, self.hub.library, self._id))
        add_action(menu, "Rename…", partial(ask_name, self, "Rename device", name, lambda new: self._change(name=new)))
        add_action(menu, "Its folder has moved…", self._move)
        add_action(menu, "Remove…", partial(confirm, self, f"Remove “{name}”? Its files stay.", "Remove", remove))
