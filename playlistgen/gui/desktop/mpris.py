"""The two interfaces of MPRIS 2. They run on the bus's thread."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import unquote_to_bytes

from dbus_fast import DBusError, ErrorType, PropertyAccess, Variant
from dbus_fast.annotations import DBusBool, DBusDict, DBusDouble, DBusInt64, DBusObjectPath, DBusSignature, DBusStr
from dbus_fast.service import ServiceInterface, dbus_method, dbus_property, dbus_signal
from PySide6.QtCore import QUrl

from playlistgen.app.playback.play_queue import Repeat
from playlistgen.domain import Song
from playlistgen.gui.hub.hub import Hub
from playlistgen.gui.scanning.opening import open_paths

_LOOPS = {Repeat.OFF: "None", Repeat.ONE: "Track", Repeat.ALL: "Playlist"}
_NO_TRACK = "/org/mpris/MediaPlayer2/TrackList/NoTrack"
_MICRO = 1_000_000
_KINDS = ("aac", "flac", "mp4", "mpeg", "ogg", "x-aiff", "x-ape", "x-mpegurl", "x-ms-wma", "x-wav", "x-wavpack")
_ANNOUNCED = ("PlaybackStatus", "LoopStatus", "Shuffle", "Metadata", "Volume", "CanGoNext", "CanGoPrevious", "CanSeek")

Strings = Annotated[list[str], DBusSignature("as")]
_read_only = dbus_property(PropertyAccess.READ)


def _track_id(song: Song | None) -> str:
    return f"/org/playlistgen/song/{song.id}" if song else _NO_TRACK


class ApplicationInterface(ServiceInterface):
    def __init__(self, hub: Hub, come_forward: Callable[[], object], leave: Callable[[], object]) -> None:
        super().__init__("org.mpris.MediaPlayer2")
        self._later = hub.background.on_window_thread
        self._come_forward = come_forward
        self._leave = leave

    @dbus_method()
    def Raise(self) -> None:
        self._later(self._come_forward)

    @dbus_method()
    def Quit(self) -> None:
        self._later(self._leave)

    @_read_only
    def CanQuit(self) -> DBusBool:
        return True

    @_read_only
    def CanRaise(self) -> DBusBool:
        return True

    @_read_only
    def HasTrackList(self) -> DBusBool:
        return False

    @_read_only
    def Identity(self) -> DBusStr:
        return "playlistgen"

    @_read_only
    def DesktopEntry(self) -> DBusStr:
        return "playlistgen"

    @_read_only
    def SupportedUriSchemes(self) -> Strings:
        return ["file"]

    @_read_only
    def SupportedMimeTypes(self) -> Strings:
        return [f"audio/{kind}" for kind in _KINDS]


class PlayerInterface(ServiceInterface):
    def __init__(self, hub: Hub) -> None:
        super().__init__("org.mpris.MediaPlayer2.Player")
        self._hub = hub
        self._jukebox = hub.jukebox
        self.art: tuple[int, Path] | None = None  # a song's id and its cover
        self._announced: dict[str, Any] = {}
        self._seeks = hub.state.seeks

    def announce(self) -> None:
        """Signals whatever has changed."""
        now = {name: getattr(self, name) for name in _ANNOUNCED}
        if changed := {name: value for name, value in now.items() if self._announced.get(name) != value}:
            self.emit_properties_changed(changed)
        if (seeks := self._hub.state.seeks) != self._seeks:
            self.Seeked()
        self._announced = now
        self._seeks = seeks

    @dbus_method()
    def Next(self) -> None:
        if self._hub.state.song:
            self._jukebox.skip(keep_paused=True)

    @dbus_method()
    def Previous(self) -> None:
        self._jukebox.previous(keep_paused=True)

    @dbus_method()
    def Pause(self) -> None:
        self._jukebox.pause(True)

    @dbus_method()
    def Play(self) -> None:
        self._jukebox.pause(False)

    @dbus_method()
    def PlayPause(self) -> None:
        self._jukebox.toggle()

    @dbus_method()
    def Stop(self) -> None:
        self._jukebox.stop()

    @dbus_method()
    def Seek(self, offset: DBusInt64) -> None:
        song = self._hub.state.song
        position = self._jukebox.position + offset / _MICRO
        if song and position > song.duration:
            self._jukebox.pass_over()  # seeking to the end teaches nothing
        else:
            self._jukebox.seek(position)

    @dbus_method()
    def SetPosition(self, track: DBusObjectPath, position: DBusInt64) -> None:
        if (song := self._hub.state.song) and track == _track_id(song) and 0 <= position / _MICRO <= song.duration:
            self._jukebox.seek(position / _MICRO)

    @dbus_method()
    def OpenUri(self, uri: DBusStr) -> None:
        url = QUrl(uri)
        if not url.isLocalFile() or url.host() not in ("", "localhost"):
            raise DBusError(ErrorType.NOT_SUPPORTED, "Only files on this computer can be opened.")
        path = Path(os.fsdecode(unquote_to_bytes(url.path(QUrl.ComponentFormattingOption.FullyEncoded))))
        self._hub.background.on_window_thread(lambda: open_paths(self._hub, [path]))

    @dbus_signal()
    def Seeked(self) -> DBusInt64:
        return round(self._jukebox.position * _MICRO)

    @_read_only
    def Metadata(self) -> DBusDict:
        song = self._hub.state.song
        art = self.art
        facts: dict[str, tuple[str, Any]] = {"mpris:trackid": ("o", _track_id(song))}
        if song:
            names = {
                "artist": song.artist,
                "albumArtist": song.album_artist,
                "composer": song.composer,
                "genre": song.genre,
            }
            facts |= {f"xesam:{key}": ("as", text and text.split("; ")) for key, text in names.items()}
            facts |= {
                "mpris:length": ("x", round(song.duration * _MICRO)),
                "mpris:artUrl": ("s", art[1].as_uri() if art and art[0] == song.id else ""),
                "xesam:title": ("s", song.title),
                "xesam:album": ("s", song.album),
                "xesam:url": ("s", song.path.as_uri()),
                "xesam:trackNumber": ("i", song.track),
                "xesam:discNumber": ("i", song.disc),
            }
        return {key: Variant(*fact) for key, fact in facts.items() if fact[1]}

    @_read_only
    def PlaybackStatus(self) -> DBusStr:
        state = self._hub.state
        return "Playing" if state.playing else "Stopped" if state.stopped else "Paused"

    @dbus_property()
    def LoopStatus(self) -> DBusStr:
        return _LOOPS[self._hub.state.repeat]

    @LoopStatus.setter
    def _set_loop(self, status: DBusStr) -> None:
        if status not in _LOOPS.values():
            raise DBusError(ErrorType.INVALID_ARGS, "LoopStatus is None, Track or Playlist.")
        self._jukebox.set_order(repeat=next(repeat for repeat, name in _LOOPS.items() if name == status))

    @dbus_property()
    def Shuffle(self) -> DBusBool:
        return self._hub.state.shuffle

    @Shuffle.setter
    def _set_shuffle(self, on: DBusBool) -> None:
        self._jukebox.set_order(shuffle=on)

    @dbus_property()
    def Volume(self) -> DBusDouble:
        output = self._hub.state.output
        return 0.0 if output.muted else output.volume / 100

    @Volume.setter
    def _set_volume(self, volume: DBusDouble) -> None:
        self._jukebox.set_output(volume=round(100 * min(1.0, max(0.0, volume))), muted=False)

    @dbus_property()
    def Rate(self) -> DBusDouble:
        return 1.0

    @Rate.setter
    def _set_rate(self, rate: DBusDouble) -> None:
        if rate == 0:
            self._jukebox.pause(True)

    @_read_only
    def Position(self) -> DBusInt64:
        return round(self._jukebox.position * _MICRO)

    @_read_only
    def MinimumRate(self) -> DBusDouble:
        return 1.0

    @_read_only
    def MaximumRate(self) -> DBusDouble:
        return 1.0

    @_read_only
    def CanGoNext(self) -> DBusBool:
        return self._hub.state.song is not None

    @_read_only
    def CanGoPrevious(self) -> DBusBool:
        return self._hub.state.song is not None

    @_read_only
    def CanSeek(self) -> DBusBool:
        return self._hub.state.song is not None

    @_read_only
    def CanPlay(self) -> DBusBool:
        return True

    @_read_only
    def CanPause(self) -> DBusBool:
        return True

    @_read_only
    def CanControl(self) -> DBusBool:
        return True
