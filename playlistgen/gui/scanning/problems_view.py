"""The files that stations cannot use, and the songs that are in doubt, each with its reason."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from playlistgen.app.recordings.by_hand import Doubt
from playlistgen.app.scanning.folder_diff import UNUSED_SHEETS
from playlistgen.domain import Song, Status, Topic, clock_time, counted, shown_path
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.hub.view import MARGINS, View
from playlistgen.gui.songs.same_song import forget_songs, settle_songs
from playlistgen.gui.songs.song_chooser import choose_same_song
from playlistgen.gui.songs.song_list import SongList
from playlistgen.gui.songs.song_rows import Row, RowAction
from playlistgen.gui.widgets.buttons import button
from playlistgen.gui.widgets.dialogs import show_list
from playlistgen.gui.widgets.layout import column, label, row

_MOST_SHOWN = 2000
_BADGES = {Status.FAILED: "Cannot be played", Status.UNANALYSABLE: "Never suggested", Status.OFFLINE: "Offline"}


class ProblemsView(View):
    topics: ClassVar = {Topic.SONGS, Topic.FILES, Topic.RATINGS}

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.list = SongList(hub, "Problems", "No problems: every file could be read.")
        self.retry_all = button("Try all again", lambda: self._retry([row.song for row in self.list.rows]), "refresh")
        self.forget_all = button("Forget offline songs…", lambda: self._forget(hub.library.problems()))
        self._note = label(
            "Offline songs keep their history, and come back when their music does, wherever that is.", "dim"
        )
        heading = row(label("Problems", "title"), None, self.forget_all, self.retry_all)
        self.sheets = button("", self._list_sheets, "file-alert-outline")
        self.setLayout(column(heading, self._note, row(self.sheets, None), self.list, margins=MARGINS))

    def refresh(self) -> None:
        library = self.hub.library
        count = len(self.hub.setting(UNUSED_SHEETS, {}))
        self.sheets.setText(f" {counted(count, 'CUE sheet')} not used…")
        self.sheets.setVisible(count > 0)

        def read() -> tuple[list[Doubt], list[Song]]:
            return library.doubts()[:_MOST_SHOWN], library.songs_by_id(library.problems()[:_MOST_SHOWN])

        self.hub.background.run("read", read, self._show, key=self)

    def _list_sheets(self) -> None:
        sheets: dict[str, str] = self.hub.setting(UNUSED_SHEETS, {})
        show_list(
            self, "These CUE sheets are not used.", [f"{shown_path(path)}: {why}." for path, why in sheets.items()]
        )

    def _show(self, found: tuple[list[Doubt], list[Song]]) -> None:
        doubts, songs = found
        in_doubt = {doubt.lost.id for doubt in doubts}
        others = [song for song in songs if song.status in _BADGES and song.id not in in_doubt]
        self.list.show_rows([*map(self._doubt_row, doubts), *map(self._row, others)])
        self.retry_all.setEnabled(bool(songs))
        for part in (self._note, self.forget_all):
            part.setVisible(any(song.status is Status.OFFLINE for song in songs))

    def _doubt_row(self, doubt: Doubt) -> Row:
        lost, found, reason = doubt
        settle = partial(settle_songs, self.hub, lost, found.id)
        actions = (
            RowAction("check", "The same song", partial(settle, True)),
            RowAction("close", "Not the same song", partial(settle, False)),
        )
        lengths = f" ({clock_time(found.duration)}, was {clock_time(lost.duration)})" * ("another length" in reason)
        detail = f"Is it {shown_path(found.path.name)} in {found.folder}? {reason[:1].upper()}{reason[1:]}{lengths}"
        return Row(lost, detail, "In doubt", "accent", actions, partial(self.hub.jukebox.play_now, found))

    def _row(self, song: Song) -> Row:
        detail = f"{song.reason[:1].upper()}{song.reason[1:]}  ·  {shown_path(song.path)}"
        retry = RowAction("refresh", "Try again", partial(self._retry, [song]))
        forget = RowAction("delete-outline", "Forget it", partial(self._forget, [song.id]))
        same = RowAction("link-variant", "Same song as…", partial(choose_same_song, self.hub, song))
        actions = (same, forget) if song.status is Status.OFFLINE else (retry,)
        return Row(song, detail, _BADGES[song.status], "bad" if song.status is Status.FAILED else "dim", actions)

    def _forget(self, song_ids: Sequence[int]) -> None:
        forget_songs(self, self.hub, partial(self.hub.library.forgettable, song_ids), "offline song")

    def _retry(self, songs: Sequence[Song]) -> None:
        here = [song for song in songs if song.status is not Status.OFFLINE]
        self.hub.edit(lambda: self.hub.library.retry(here), lambda _: self.hub.scanner.scan())
