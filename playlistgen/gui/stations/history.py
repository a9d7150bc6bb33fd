"""A station's history, with labels that can be flipped or removed."""

from datetime import datetime
from functools import partial

from playlistgen.app.stations.station import Station
from playlistgen.domain import HistoryEntry, Label, Occasion, Song, clock_time
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.songs.song_list import SongList
from playlistgen.gui.songs.song_rows import Row, RowAction
from playlistgen.gui.stations.actions import forget_listening

_PAGE = 200


def _when(entry: HistoryEntry) -> str:
    moment = datetime.fromtimestamp(entry.at)
    return f"{moment:%H:%M}" if moment.date() == datetime.now().date() else f"{moment.day} {moment:%b %Y}"


class History(SongList):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub, "History", "Songs you hear appear here, with what each one taught the station.")
        self._station: Station | None = None
        self._count = _PAGE
        self.verticalScrollBar().valueChanged.connect(self._load_more_at_end)

    def show_station(self, station: Station) -> None:
        if not self._station or station.id != self._station.id:
            self._count = _PAGE
        self._station = station
        count = self._count
        self.hub.background.run("read", lambda: self._rows(station, count), self.show_rows, key=self)

    def _load_more_at_end(self, value: int) -> None:
        if self._station and value == self.verticalScrollBar().maximum() and len(self.rows) >= self._count - _PAGE // 2:
            self._count += _PAGE
            self.show_station(self._station)

    def _rows(self, station: Station, count: int) -> list[Row]:
        entries = [entry for entry in station.history(count) if entry.label or (entry.listen and entry.listen.ending)]
        songs = {song.id: song for song in station.library.songs_by_id(entry.song_id for entry in entries)}
        return [self._row(station, entry, songs[entry.song_id]) for entry in entries if entry.song_id in songs]

    def _row(self, station: Station, entry: HistoryEntry, song: Song) -> Row:
        def action(icon: str, name: str, label: Label | None) -> RowAction:
            relabel = partial(self.hub.edit, partial(station.relabel, entry, label))
            return RowAction(icon, name, relabel, removes=label is None)

        listen = entry.listen
        detail = _when(entry)
        if listen and listen.ending:
            detail += f" · heard {clock_time(listen.heard)} of {clock_time(listen.duration)}"
        forget = RowAction("history", "Forget this evening", partial(forget_listening, self.hub, entry.at))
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
