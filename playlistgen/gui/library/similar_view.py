"""The songs that sound most like one."""

from typing import ClassVar

from playlistgen.domain import Song, Topic
from playlistgen.gui.hub import MARGINS, Hub, View
from playlistgen.gui.songs import Cover, SongTable
from playlistgen.gui.widgets.buttons import button
from playlistgen.gui.widgets.labels import Line
from playlistgen.gui.widgets.layout import column, row

_COUNT = 50


class SimilarView(View):
    topics: ClassVar = {Topic.SIMILARITY, Topic.SPACE, Topic.KEPT_OUT, Topic.RESTS, Topic.REMOVALS}

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self._song: Song | None = None
        self._cover = Cover(hub.covers, 60)
        self._title = Line(kind="title")
        self.table = SongTable(hub, "Similar songs")
        start = button(
            "Play more like this",
            lambda: hub.start_station([self._song.id]) if self._song else None,
            "radio-tower",
            "primary",
        )
        words = column(Line("Songs that sound like", "eyebrow"), self._title, gap=2)
        self.setLayout(column(row(self._cover, (words, 1), start, gap=16), self.table, gap=14, margins=MARGINS))

    def present(self, subject: object) -> None:
        assert isinstance(subject, Song)
        self._song = subject
        self._cover.show_song(subject)
        self._title.setText(subject.title)
        self.table.title = f"Songs like {subject.title}"
        self._show([], "")
        self.invalidate()

    def refresh(self) -> None:
        if song := self._song:
            self.hub.background.run(
                "think",
                lambda: [near.id for near in self.hub.library.similar(song, _COUNT)],
                self._show,
                key=self,
                on_error=lambda message: self._show([], message),
            )

    def _show(self, ids: list[int], advice: str = "There is no other song to compare it with yet.") -> None:
        self.table.advice = advice
        self.table.show_songs(ids)
