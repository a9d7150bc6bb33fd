"""A station's history or all of it, with labels that can be flipped or removed."""

import math
from dataclasses import replace
from datetime import datetime
from functools import partial

from playlistgen.app.library.history import timeline
from playlistgen.app.stations.station import Station
from playlistgen.domain import HistoryEntry, Label, Occasion, Song, clock_time
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.songs.song_list import SongList
from playlistgen.gui.songs.song_rows import Row, RowAction
from playlistgen.gui.stations.actions import forget_an_evening

_PAGE = 200
_SOURCES = {"chosen": "your choice", "queue": "queued", "list": "from a list"}


def _when(entry: HistoryEntry) -> str:
    moment = datetime.fromtimestamp(entry.at)
    days = (datetime.now().date() - moment.date()).days
    if 0 <= days < 7:
        return f"{('', 'Yesterday ')[days] if days < 2 else f'{moment:%a} '}{moment:%H:%M}"
    return f"{moment.day} {moment:%b %Y}"


class History(SongList):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub, "History", "Songs you hear appear here, with what each one taught the station.")
        self._shown: tuple[int | None, float] | None = None  # the station's id if it is of one, and until when
        self._count = _PAGE
        self.verticalScrollBar().valueChanged.connect(self._load_more_at_end)

    def show_station(self, station: Station) -> None:
        self._load(station.id, math.inf)

    def show_all(self, until: float) -> None:
        self._load(None, until)

    def _load(self, station_id: int | None, until: float) -> None:
        if self._shown != (station_id, until):
            self._count = _PAGE
        self._shown = station_id, until
        self.hub.background.run("read", partial(self._rows, station_id, until, self._count), self.show_rows, key=self)

    def _load_more_at_end(self, value: int) -> None:
        if self._shown and value == self.verticalScrollBar().maximum() and len(self.rows) >= self._count - _PAGE // 2:
            self._count += _PAGE
            self._load(*self._shown)

    def _rows(self, station_id: int | None, until: float, count: int) -> list[Row]:
        library = self.hub.library
        station = Station.my_mix(library)  # any station corrects any entry
        rows = []
        for song, entry, source in timeline(library, count, until, station_id):
            if entry.label or (entry.listen and entry.listen.ending):
                rows.append(row := self._row(station, entry, song))
                if station_id is None:
                    rows[-1] = replace(row, detail=f"{row.detail} · {_SOURCES.get(source, source)}")
        return rows

    def _row(self, station: Station, entry: HistoryEntry, song: Song) -> Row:
        def action(icon: str, name: str, label: Label | None) -> RowAction:
            relabel = partial(self.hub.edit, partial(station.relabel, entry, label))
            return RowAction(icon, name, relabel, removes=label is None)

        listen = entry.listen
        detail = _when(entry)
        if listen and listen.ending:
            detail += f" · heard {clock_time(listen.heard)} of {clock_time(listen.duration)}"
        forget = RowAction("history", "Forget this evening", partial(forget_an_evening, self.hub, entry.at))
        more = () if entry.verdict and entry.verdict.occasion is Occasion.MARKED else (forget,)
        if label := entry.label:
            flip = action("swap-horizontal", f"Count as {label.opposite} instead", label.opposite)
            clear = action("close", "Learn nothing from this", None)
            return Row(
                song, detail, label.capitalize(), "good" if label.positive else "bad", (flip, clear), menu_only=more
            )
        choices = (
            action("check", "Count as played", Label.PLAYED),
            action("skip-next", "Count as skipped", Label.SKIPPED),
        )
        if cause := entry.why_not_counted:
            detail = f"{cause.capitalize()} · {detail}"
        return Row(song, detail, "Not counted", "dim", choices, menu_only=more)
