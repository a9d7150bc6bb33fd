"""One mix's page, and what can be done with a mix."""

from functools import partial
from typing import ClassVar

from PySide6.QtWidgets import QMenu

from playlistgen.app.mixes.stored import Mix, MixKind, mix_called, set_hidden, shown_mixes
from playlistgen.domain import Topic, counted, long_time
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.hub.late import late
from playlistgen.gui.hub.view import MARGINS, View
from playlistgen.gui.playlists.actions import save_playlist
from playlistgen.gui.songs.song_table import SongTable
from playlistgen.gui.widgets.buttons import add_action, button, menu_button
from playlistgen.gui.widgets.layout import Line, column, row

MIX_ABOUT = {
    MixKind.DAILY: "Daily mix",
    MixKind.REPEAT: "Most played lately",
    MixKind.REDISCOVER: "Loved, long unheard",
    MixKind.UNHEARD: "Likely to please",
}


def hide_mix(hub: Hub, name: str | None, is_hidden: bool = True) -> None:
    def tell(_: None) -> None:
        if name and is_hidden:
            hub.notify(f"“{name}” is hidden.", partial(hide_mix, hub, name, False))

    hub.edit(partial(set_hidden, hub.library, name, is_hidden), tell)


def fill_mix_menu(menu: QMenu, hub: Hub, mix: Mix) -> None:
    add_action(menu, "Continue as a station", partial(hub.start_station, mix.song_ids, mix.title), "radio-tower")
    add_action(
        menu, "Save as a playlist", partial(save_playlist, hub, mix.name, mix.song_ids), "playlist-music-outline"
    )
    late("playlists.exporting:fill_export_menu")(menu.addMenu("Export"), hub, mix.subject, mix.name, mix.song_ids)
    add_action(menu, "Hide this mix", partial(hide_mix, hub, mix.name), "eye-off-outline")


class MixView(View):
    topics: ClassVar = {Topic.PLAYLISTS, Topic.RESTS, Topic.KEPT_OUT, Topic.REMOVALS}

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self._name = ""
        self._mix: Mix | None = None
        self._kind, self.title, self._facts = Line(kind="eyebrow"), Line(kind="title"), Line(kind="dim")
        self.table = SongTable(hub, "Mix", ("title", "artist", "album", "rating", "duration"))
        self.setFocusProxy(self.table)
        heading = row(
            (column(self._kind, self.title, self._facts, gap=2), 1),
            button("Play", self.table.play, "play", "primary"),
            menu_button("More for this mix", lambda menu: fill_mix_menu(menu, hub, self._mix) if self._mix else None),
            button("Back", hub.go_back, "arrow-left", "tab"),
        )
        self.setLayout(column(heading, self.table, gap=14, margins=MARGINS))

    def present(self, subject: object) -> None:
        assert isinstance(subject, str)
        self._name = subject
        self.table.show_songs([], keep_place=False)
        self.invalidate()

    def refresh(self) -> None:
        library, name = self.hub.library, self._name
        self.hub.background.run("read", lambda: mix_called(shown_mixes(library), name), self._show, key=self)

    def _show(self, mix: Mix | None) -> None:
        self._mix = mix
        if not mix:
            if self.isVisible():
                self.hub.go("home")
            return
        length = long_time(self.hub.library.total_duration(mix.song_ids))
        facts = [", ".join(mix.artists), counted(len(mix.song_ids), "song"), length, "renewed each day"]
        self._kind.setText(MIX_ABOUT[mix.kind])
        self.title.setText(mix.title)
        self._facts.setText("  ·  ".join(filter(None, facts)))
        self.table.title = mix.title
        self.table.show_songs(mix.song_ids)
