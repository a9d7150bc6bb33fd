"""What every view is handed: the library, the jukebox, and notices of what changed."""

import ctypes
import sys
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QMenu, QWidget

from playlistgen.app import undo
from playlistgen.app.library.browsing import album_of
from playlistgen.app.library.library import Library
from playlistgen.app.playback.jukebox import Jukebox
from playlistgen.app.playback.state import PlayState
from playlistgen.app.stations.starting import station_from_seeds, usable_seeds
from playlistgen.app.stations.station import Station
from playlistgen.domain import ChangeKind, Topic, counted
from playlistgen.gui.hub.background import Background
from playlistgen.gui.hub.covers import Covers
from playlistgen.gui.hub.indexer import Indexer
from playlistgen.gui.hub.scanner import Scanner
from playlistgen.gui.hub.syncer import Syncer

if TYPE_CHECKING:
    from playlistgen.app.map.song_map import SongMap
    from playlistgen.app.shelves.shelves import Shelves

Result = TypeVar("Result")

_M_ARENA_MAX = -8
_POLL_MS = 1000
_FIRST_PLAN_MS = 400  # by when the window is painted, which loading the models would slow down
_FIRST_INDEX_MS = 1000
_FIRST_MIXES_MS, _MIXES_MS = 1200, 10_000
_SAVE_MS = 15_000
_AFTER_A_DROP_MS = 5000  # new weights retrain the station from scratch, which would hold up the next drop
# A scan changes these every moment, so they replan Up next only now and then.
_SCANNED = {Topic.SONGS, Topic.DESCRIPTORS, Topic.SPACE, Topic.RATINGS}
_SCAN_POLLS_BETWEEN_PLANS = 8
_TAUGHT = {Topic.STATIONS, Topic.HISTORY, Topic.KEPT_OUT, Topic.RESTS, Topic.REMOVALS}


def _suit_many_threads() -> None:
    # The player makes dozens of short calls to start a song, and after each it waits this long for a busy thread.
    sys.setswitchinterval(0.001)
    # glibc otherwise keeps what each lane has freed for that lane alone, which is 100 MB in a very large library.
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_ARENA_MAX, 1)


class Hub(QObject):
    state_changed = Signal(PlayState)
    changed = Signal(set)  # the topics of the library that changed, here or in another process
    noticed = Signal(str, object)  # a message, and a function that undoes what it reports, or None
    went = Signal(str, object)  # the name of a view, and what it should show
    went_back = Signal()
    song_menu_opening = Signal(QMenu, object)  # and the ids of its songs
    closing = Signal()
    window: QWidget  # the parent of dialogs; the window sets it

    def __init__(self, library: Library) -> None:
        super().__init__()
        _suit_many_threads()
        self.library = library
        self.background = Background()
        self.background.failed.connect(self.notify)
        self.covers = Covers(self.background)
        self.scanner = Scanner(library, self.background)
        self.scanner.finished.connect(self.look_for_changes)
        self.scanner.finished.connect(self.covers.look_again)
        self.indexer = Indexer(library, self.background)
        self.syncer = Syncer(library, self.background)
        self.syncer.finished.connect(self.notify)
        self.syncer.finished.connect(self.look_for_changes)
        self._revisions = library.revisions()
        self._first_change = undo.last_change_id(library) + 1
        self._polls_since_plan: int | None = None
        self.jukebox = Jukebox(
            library,
            lambda _: self.background.on_window_thread(self._on_state),
            lambda text: self.background.on_window_thread(lambda: self.notify(text)),
            plan_at_once=False,
        )
        QTimer.singleShot(_FIRST_PLAN_MS, self, self.jukebox.refresh)
        QTimer.singleShot(_FIRST_INDEX_MS, self, self.indexer.wake)
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self.look_for_changes)
        self._poll.start()
        self._reweighed = QTimer(self, singleShot=True, interval=_AFTER_A_DROP_MS)
        self._reweighed.timeout.connect(self.jukebox.refresh)
        self._renewing = QTimer(self, singleShot=True)
        self._renewing.timeout.connect(self._renew_mixes)
        self._renewing.start(_FIRST_MIXES_MS)
        self.scanner.finished.connect(self._renew_mixes)
        self._saving = QTimer(self, interval=_SAVE_MS)
        self._saving.timeout.connect(lambda: self.jukebox.save() if self.state.playing else None)
        self._saving.start()

    @cached_property
    def song_map(self) -> "SongMap":
        from playlistgen.app.map.song_map import SongMap  # not needed at launch

        return SongMap(self.library)

    @property
    def shelves(self) -> "Shelves":
        return self.song_map.shelves

    @property
    def state(self) -> PlayState:
        return self.jukebox.state

    def notify(self, text: str, take_back: Callable[[], object] | None = None) -> None:
        self.noticed.emit(text, take_back)

    def go(self, view: str, subject: object = None) -> None:
        self.went.emit(view, subject)

    def go_back(self) -> None:
        self.went_back.emit()

    def show_artist(self, name: str) -> None:
        self.go("artist", name)

    def show_album(self, song_id: int) -> None:
        self.background.run(
            "read", lambda: album_of(self.library, song_id), lambda album: self.go("album", album) if album else None
        )

    def rate(self, song_ids: Sequence[int], stars: int) -> None:
        """0 takes the stars away."""
        message = f"{counted(len(song_ids), 'song')} rated." if len(song_ids) > 1 else ""
        self.change(lambda: self.library.opinions.rate(song_ids, stars), message)

    def fill_song_menu(self, menu: QMenu, song_ids: Sequence[int]) -> None:
        """The window adds the entries, since they come from every feature."""
        self.song_menu_opening.emit(menu, song_ids)

    def edit(
        self,
        change: Callable[[], Result],
        then: Callable[[Result], object] | None = None,
        on_error: Callable[[str], object] | None = None,
    ) -> None:
        """Changes the library. `then` runs once the change is committed and the views know of it."""

        def done(result: Result) -> None:
            self.look_for_changes()
            if then:
                then(result)

        self.background.run("edit", change, done, on_error=on_error)

    def change(
        self,
        change: Callable[[], Result],
        message: str | Callable[[Result], str],
        on_error: Callable[[str], object] | None = None,
    ) -> None:
        """An edit that is reported, unless the message is empty, with an offer to undo just that."""

        def run() -> tuple[Result, int, int]:
            before = undo.last_change_id(self.library)
            return change(), before, undo.last_change_id(self.library)

        def tell(result: Result, before: int, latest: int) -> None:
            if text := (message if isinstance(message, str) else message(result)).strip():
                take_back = partial(self.edit, partial(undo.undo_change, self.library, latest), self.notify)
                self.notify(text, take_back if latest > before else None)

        self.edit(run, lambda outcome: tell(*outcome), on_error)

    def undo(self, kind: ChangeKind | None = None, subject: int | None = None) -> None:
        """Without a kind it stops at this launch and at an import, since undoing those would come as a surprise."""
        since = 0 if kind else max(self._first_change, undo.last_import_id(self.library) + 1)
        self.edit(partial(undo.undo_latest, self.library, kind, subject, since), self.notify)

    def redo(self) -> None:
        self.edit(partial(undo.redo, self.library), self.notify)

    def setting(self, name: str, default: Result) -> Result:
        return self.library.preference(name, default)

    def save_setting(self, name: str, value: object) -> None:
        self.edit(lambda: self.library.set_preference(name, value))

    def start_station(self, song_ids: Sequence[int], name: str = "", keep: bool = False) -> None:
        """Without `keep` it stays among the recent ones until the listener keeps it."""
        library = self.library
        self.edit(lambda: station_from_seeds(library, usable_seeds(library, song_ids), name, keep), self.play_from_seed)

    def play_from_seed(self, station: Station) -> None:
        self.jukebox.play_station(station, next((seed for seed in station.seeds if seed.playable), None))
        self.go("now playing")

    def more_like_this(self) -> None:
        if song := self.state.song:
            self.start_station([song.id])

    def _renew_mixes(self) -> None:
        def renew() -> None:
            from playlistgen.app.mixes.renewing import renew_mixes  # not needed at launch

            renew_mixes(self.library)

        self._renewing.start(_MIXES_MS)
        self.background.run(
            "mixes", renew, lambda _: self.look_for_changes(), key=self._renewing, on_error=lambda _: None
        )

    def _on_state(self) -> None:
        self.state_changed.emit(self.state)
        self.look_for_changes()

    def look_for_changes(self) -> None:
        before = self._revisions
        self._revisions = self.library.revisions()
        topics = {topic for topic, number in self._revisions.items() if before[topic] != number}
        if topics & _SCANNED or self._polls_since_plan is not None:
            self._polls_since_plan = (self._polls_since_plan or 0) + 1
        overdue = self._polls_since_plan is not None and (
            self._polls_since_plan >= _SCAN_POLLS_BETWEEN_PLANS or not self.scanner.busy or not self.state.lineup.later
        )
        if topics & _TAUGHT or overdue:
            self._polls_since_plan = None
            self.jukebox.refresh()
        if topics & {Topic.SIMILARITY, Topic.SHELVES}:
            self._reweighed.start()
        if topics & {Topic.TAGS, Topic.FOLDERS, Topic.REMOVALS}:
            self.indexer.wake()
        if topics:
            self.changed.emit(topics)

    def close(self) -> None:
        self._poll.stop()
        self._reweighed.stop()
        self._renewing.stop()
        self.closing.emit()
        self.syncer.close()
        self.scanner.close()
        self.background.close()
        self.indexer.close()
        self.jukebox.close()
