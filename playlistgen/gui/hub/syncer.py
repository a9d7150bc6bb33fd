"""Syncing devices behind the window, one at a time, and noticing when they appear."""

from dataclasses import dataclass, field

from PySide6.QtCore import QObject, QTimer, Signal

from playlistgen.app.devices.device import Device, all_devices, device_with_id, is_present
from playlistgen.app.library.library import Library
from playlistgen.app.mixes.stored import stored_day
from playlistgen.domain import InputError
from playlistgen.gui.hub.background import Background

_LOOK_OUT_MS = 3000


@dataclass
class SyncState:
    is_present: bool | None = None  # None until it has been looked for
    share: float | None = None  # that is done, while it is being synced
    outcome: str = ""
    left_out: list[str] = field(default_factory=list)
    is_stopping: bool = False


class Syncer(QObject):
    changed = Signal()
    finished = Signal(str)  # what the listener should be told

    def __init__(self, library: Library, background: Background) -> None:
        super().__init__()
        self._library = library
        self._background = background
        self._states: dict[int, SyncState] = {}
        self._mixes: list[list[int]] | None = None
        self._look_out = QTimer(self, singleShot=True, interval=_LOOK_OUT_MS)
        self._look_out.timeout.connect(self.look)
        self._look_out.start()

    def state(self, device_id: int) -> SyncState:
        return self._states.setdefault(device_id, SyncState())

    def look(self) -> None:
        def find() -> tuple[list[tuple[Device, bool]], list[list[int]]]:
            devices = all_devices(self._library)
            mixes = [mix.song_ids for mix in stored_day(self._library).mixes] if devices else []
            return [(device, is_present(device)) for device in devices], mixes

        self._background.run(
            "drives", find, lambda found: self._seen(*found), on_error=lambda _: self._look_out.start()
        )

    def _seen(self, devices: list[tuple[Device, bool]], mixes: list[list[int]]) -> None:
        self._look_out.start()
        renewed, self._mixes = mixes != self._mixes, mixes
        for device, is_here in devices:
            state = self.state(device.id)
            has_changed, state.is_present = state.is_present != is_here, is_here
            if is_here and device.automatic and (has_changed or (renewed and device.mixes)):
                self.sync(device.id)
            if has_changed:
                self.changed.emit()

    def sync(self, device_id: int) -> None:
        state = self.state(device_id)
        if state.share is not None:
            return
        state.share, state.outcome, state.left_out, state.is_stopping = 0.0, "", [], False

        def on_progress(done: int, total: int) -> None:
            if state.is_stopping:
                raise InputError("The sync was stopped. What is on the device is whole, and the next one carries on.")
            if (share := round(done / max(total, 1), 2)) != state.share:
                state.share = share
                self._background.on_window_thread(self.changed.emit)

        def work() -> str:
            from playlistgen.app.devices.syncing import sync_device  # not needed at launch

            device = device_with_id(self._library, device_id)
            report = sync_device(self._library, device, on_progress)
            state.left_out = [f"{song.caption}: {cause}" for song, cause in report.copies.left_out]
            return f"{device.name}: {report}"

        def done(outcome: str) -> None:
            state.share, state.outcome = None, outcome
            self.changed.emit()
            self.finished.emit(outcome)

        self._background.run("sync", work, done, on_error=done)
        self.changed.emit()

    def close(self) -> None:
        self._look_out.stop()
        for state in self._states.values():
            state.is_stopping = True
