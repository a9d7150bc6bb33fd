"""Windows' and macOS's parts, against stand-ins for their libraries, and the lock that second launches meet."""

import os
import subprocess
import sys
from contextlib import closing
from enum import IntEnum
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from playlistgen import PlaylistgenError, Station
from playlistgen.gui.desktop import instance, integration, macos, windows
from playlistgen.gui.desktop.arrivals import Arrivals
from playlistgen.gui.desktop.instance import Instance


@pytest.fixture
def launch_on(speakers, launch, data_folder, monkeypatch):
    def launch_on(system, libraries):
        monkeypatch.setattr(integration, "this_system", lambda: system)
        for name, library in libraries.items():
            monkeypatch.setitem(sys.modules, name, library)
        app = launch(data_folder)
        app.hub.jukebox.play_list("Calm", app.library.song_ids("calm"), 0)
        app.hear()
        return app

    return launch_on


def test_windows_shows_the_song_and_its_next_button_is_a_skip(launch_on):
    buttons = IntEnum("Button", {"PLAY": 0, "PAUSE": 1, "STOP": 2, "RECORD": 3, "NEXT": 6, "PREVIOUS": 7})
    media = MagicMock(SystemMediaTransportControlsButton=buttons)
    controls = media.interop.get_for_window.return_value
    package = SimpleNamespace(media=media)
    libraries = {"winrt.windows": package, "winrt.windows.media": media, "winrt.windows.media.interop": media.interop}
    app = launch_on(windows.SYSTEM, libraries)
    app.until(lambda: controls.display_updater.music_properties.title == app.playing)
    assert controls.playback_status is media.MediaPlaybackStatus.PLAYING
    (press,) = controls.add_button_pressed.call_args.args
    first = app.hub.state.song.id
    for button in (buttons.RECORD, buttons.NEXT):
        press(controls, SimpleNamespace(button=button))
    app.until(
        lambda: (first, "skipped") in [(each.song_id, each.label) for each in Station.my_mix(app.library).history()]
    )
    press(controls, SimpleNamespace(button=buttons.PAUSE))
    app.until(lambda: controls.playback_status is media.MediaPlaybackStatus.PAUSED)


def test_macos_shows_the_song_and_obeys_its_keys(launch_on):
    media = MagicMock(MPRemoteCommandHandlerStatusSuccess=0)
    centre = media.MPNowPlayingInfoCenter.defaultCenter()
    commands = media.MPRemoteCommandCenter.sharedCommandCenter()
    app = launch_on(macos.SYSTEM, {"MediaPlayer": media})
    app.until(lambda: centre.setNowPlayingInfo_.called)
    assert commands.togglePlayPauseCommand().addTargetWithHandler_.call_args.args[0](None) == 0
    app.until(lambda: centre.setPlaybackState_.call_args.args == (media.MPNowPlayingPlaybackStatePaused,))
    commands.changePlaybackPositionCommand().addTargetWithHandler_.call_args.args[0](MagicMock(positionTime=lambda: 2))

    def shown(key):
        return centre.setNowPlayingInfo_.call_args.args[0][key]

    app.until(lambda: shown(media.MPNowPlayingInfoPropertyElapsedPlaybackTime) == 2)
    assert shown(media.MPMediaItemPropertyTitle) == app.playing


def test_broken_media_controls_cost_nothing_else(launch_on, caplog):
    media = MagicMock()
    media.MPNowPlayingInfoCenter.defaultCenter().setNowPlayingInfo_.side_effect = RuntimeError("refused")
    app = launch_on(macos.SYSTEM, {"MediaPlayer": media})
    app.until(lambda: "refused" in caplog.text)
    first = app.playing
    app.hub.jukebox.skip()
    app.until(lambda: app.playing != first)
    assert caplog.text.count("refused") == 1


def test_files_from_the_finder_make_one_list_and_the_dock_brings_the_window_back(app, scanned):
    macos.SYSTEM.watch(Arrivals(app.window, app.window.receive), app.window.bring_back)
    application = QApplication.instance()
    for name in ("calm 3", "calm 2"):
        application.sendEvent(application, QFileOpenEvent(str(scanned / f"music/calm/{name}.flac")))
    assert app.until(lambda: app.playing) == "calm 2"
    assert app.until(lambda: app.hub.state.lineup.after_play).song.title == "calm 3"
    app.window.hide()
    application.applicationStateChanged.emit(Qt.ApplicationState.ApplicationActive)
    assert app.window.isVisible()


def test_launches_that_explorer_started_together_make_one_list_however_late_they_come(app, scanned):
    arrivals = Arrivals(app.window, app.window.receive)

    def arrive(number, launched_at):
        arrivals.add([scanned / f"music/calm/calm {number}.flac"], launched_at)

    arrive(3, 100.0)
    arrive(2, 100.1)
    app.until(lambda: app.playing == "calm 2")
    arrive(1, 100.3)
    app.until(lambda: app.playing == "calm 1")
    app.until(lambda: [entry.song.title for entry in app.hub.state.lineup.later[:2]] == ["calm 2", "calm 3"])
    assert not app.hub.state.lineup.queued
    arrive(4, 102.0)
    app.until(lambda: app.playing == "calm 4")


def test_a_lock_left_under_another_host_name_is_taken_over(qapp, tmp_path):
    (tmp_path / "window.lock").write_text(f"{os.getpid()}\nplaylistgen\nanother-name\nanother-machine\n\n")
    with closing(Instance(tmp_path)) as only:
        assert only.claim_or_hand_over([])


def test_the_old_lock_of_a_living_window_is_never_taken(qapp, tmp_path, monkeypatch):
    monkeypatch.setattr(instance, "_WAIT_SECONDS", 1.5)
    script = (
        "import sys; from PySide6.QtCore import QLockFile; "
        "lock = QLockFile(sys.argv[1]); print(lock.tryLock(0), flush=True); sys.stdin.read()"
    )
    command = [sys.executable, "-c", script, tmp_path / "window.lock"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline().strip() == b"True"
        with closing(Instance(tmp_path)) as second, pytest.raises(PlaylistgenError, match="does not answer"):
            second.claim_or_hand_over([])
