"""Making or changing a playlist that follows a curve."""

from functools import partial

import msgspec
from PySide6.QtWidgets import QComboBox, QDialog, QSpinBox

from playlistgen.app.playlists import CURVES, LONGEST_MINUTES, Playlist, Shape, SongSource, shaped_playlist
from playlistgen.app.stations import Station
from playlistgen.domain import Song, clock_time, counted
from playlistgen.gui.hub import Hub
from playlistgen.gui.playlists.actions import save_playlist
from playlistgen.gui.playlists.curve import CurveView
from playlistgen.gui.widgets.buttons import button
from playlistgen.gui.widgets.labels import label
from playlistgen.gui.widgets.layout import Form, column, row
from playlistgen.gui.widgets.search_box import SearchBox

_USUAL_MINUTES = 45


class ShapeDialog(QDialog):
    """It changes `playlist`, or else makes one that is called `name` or after its curve."""

    def __init__(
        self, hub: Hub, name: str = "", source: SongSource | None = None, playlist: Playlist | None = None
    ) -> None:
        super().__init__(hub.window)
        self.setWindowTitle("A playlist with a shape")
        self._hub = hub
        self._name = name
        self._playlist = playlist
        shape = (
            recipe
            if playlist and isinstance(recipe := playlist.recipe, Shape)
            else Shape(CURVES["Run"], _USUAL_MINUTES)
        )
        source = source or shape.source
        self._made: tuple[Shape, list[Song]] | None = None
        self._variation = 0
        self.curve = CurveView(drawable=True)
        self.curve.setMinimumHeight(140)
        self.curve.drawn.connect(lambda: self._choose(""))
        self.curve.show_curve(shape.curve)
        self._presets = {name: button(name, partial(self._choose, name)) for name in CURVES}
        for preset in self._presets.values():
            preset.setCheckable(True)
        self._sources = [
            SongSource(),
            *(SongSource(station=station.name) for station in Station.all(hub.library)),
            *(SongSource(shelf=path) for path in hub.shelves.paths()),
        ]
        self.source = QComboBox()
        for each in self._sources:
            self.source.addItem(
                f"Station: {each.station}" if each.station else f"Shelf: {each.shelf}" if each.shelf else "All my music"
            )
        self.source.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        place = msgspec.structs.replace(source, search="")
        self.source.setCurrentIndex(self._sources.index(place) if place in self._sources else 0)
        self.search = SearchBox("Only, e.g. genre:rock", self._generate, wait_ms=400)
        self.search.show_text(source.search)
        self.minutes = QSpinBox(minimum=1, maximum=LONGEST_MINUTES, value=round(shape.minutes), suffix=" minutes")
        self.measure = QComboBox()
        self.measure.addItems(["Follow the energy", "Follow the tempo"])
        self.measure.setCurrentIndex(shape.measure == "tempo")
        for control, text in (
            (self.source, "Songs from"),
            (self.minutes, "Length"),
            (self.measure, "What the curve is of"),
        ):
            control.setAccessibleName(text)
        for signal in (self.source.activated, self.minutes.valueChanged, self.measure.activated):
            signal.connect(self._generate)
        form = Form()
        form.addRow("Songs from", row((self.source, 1), (self.search, 1)))
        form.addRow("Length", row(self.minutes, self.measure, None))
        form.addRow("Shape", row(*self._presets.values(), label("or draw below", "dim"), None))
        self.outcome = label(kind="dim", wrap=True)
        self._save_button = button("Save playlist", self._save, kind="primary")
        buttons = row(
            (self.outcome, 1),
            button("Other songs", self._vary, "refresh"),
            button("Cancel", self.reject),
            self._save_button,
        )
        self.setLayout(column(form, (self.curve, 1), buttons, gap=12, margins=(20, 16)))
        self.resize(680, 420)
        if playlist:  # with the listener's swaps, until something is changed
            self._preset = ""
            self._show((shape, playlist.songs))
        else:
            self._choose("Run")

    def _choose(self, preset: str) -> None:
        """Nothing for a curve that was drawn."""
        self._preset = preset
        for name, each in self._presets.items():
            each.setChecked(name == preset)
        if preset:
            self.curve.show_curve(CURVES[preset])
        self._generate()

    def _vary(self) -> None:
        self._variation += 1
        self._generate()

    def _generate(self) -> None:
        source = msgspec.structs.replace(self._sources[self.source.currentIndex()], search=self.search.text())
        shape = Shape(
            tuple(self.curve.curve), self.minutes.value(), "tempo" if self.measure.currentIndex() else "energy", source
        )

        def refuse(message: str) -> None:
            self.curve.show_songs(shape, [])
            self.outcome.setText(message)

        self._save_button.setEnabled(False)
        make = partial(shaped_playlist, self._hub.library, shape, self._variation)
        self._hub.background.run("think", make, self._show, key=self, on_error=refuse)

    def _show(self, made: tuple[Shape, list[Song]]) -> None:
        shape, songs = self._made = made
        seconds = sum(song.duration for song in songs)
        short = ". There are no more" if seconds < 60 * (shape.minutes - 1) else ""
        self.curve.show_songs(shape, songs)
        self.outcome.setText(f"{counted(len(songs), 'song')}, {clock_time(seconds)}{short}")
        self._save_button.setEnabled(True)

    def _save(self) -> None:
        assert self._made
        shape, songs = self._made
        song_ids = [song.id for song in songs]
        if self._playlist:
            self._hub.change(
                partial(self._playlist.set_recipe, shape, song_ids),
                "The playlist has this shape.",
            )
        else:
            save_playlist(self._hub, self._name or self._preset or "My curve", song_ids, True, shape)
        self.accept()

    def done(self, result: int) -> None:
        self._hub.background.drop(self)
        super().done(result)
        self.deleteLater()
