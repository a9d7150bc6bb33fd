"""MPRIS and notifications on a private bus, the tray, media keys, and a second launch."""

import asyncio
import io
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import mediafile
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from playlistgen import Library, Station
from playlistgen.cli import main

from support.music import drums, write
from support.speakers import wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="D-Bus")
TITLE = "<b>One</b> & $HOME"


@pytest.fixture
def bus(monkeypatch, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bus")
    rules = '<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>'
    (folder / "conf").write_text(
        f'<busconfig><listen>unix:path={folder}/s</listen><policy context="default">{rules}</policy></busconfig>'
    )
    with subprocess.Popen(["dbus-daemon", f"--config-file={folder}/conf", "--print-address"], stdout=-1) as daemon:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", daemon.stdout.readline().decode().strip())
        yield
        daemon.kill()


@pytest.fixture
def player(bus, speakers, launch, tmp_path):
    Image.new("RGB", (8, 8), "red").save(picture := io.BytesIO(), "PNG")
    for number in range(4):
        tags = {"title": f"Song {number}" if number else TITLE, "artist": "A & <i>B", "track": number + 1}
        write(
            tmp_path / "m" / f"{number}.flac",
            drums(number, 60, 8000),
            8000,
            **tags,
            images=[mediafile.Image(picture.getvalue())],
        )
    with Library(tmp_path / "data") as library:
        library.scan([tmp_path / "m"], jobs=1)
    app = launch(tmp_path / "data")

    def control(*words):
        command = ["playerctl", "--player=playlistgen", *words]
        with ThreadPoolExecutor() as pool:
            running = pool.submit(subprocess.run, command, capture_output=True, text=True)
            app.until(running.done)
        app.settle()
        return running.result().stdout.strip()

    app.control = control
    app.until(lambda: control("status") == "Stopped")
    return app


def test_playerctl_controls_it_and_next_is_a_skip(player):
    control = player.control
    player.hub.jukebox.play_list("All", player.library.song_ids(), 0)
    player.hear()
    facts = "{{title}}|{{artist}}|{{mpris:length}}|{{mpris:trackid}}|{{status}}"
    assert (
        control("metadata", "--format", facts).replace("'", "")
        == f"{TITLE}|A & <i>B|60000000|/org/playlistgen/song/1|Playing"
    )
    assert Path(player.until(lambda: control("metadata", "mpris:artUrl")).removeprefix("file://")).is_file()
    control("next")
    assert (player.playing, Station.my_mix(player.library).history()[1].label) == ("Song 1", "skipped")
    for words in (
        ["pause"],
        ["position", "20"],
        ["position", "5-"],
        ["volume", "0.4"],
        ["loop", "Playlist"],
        ["shuffle", "On"],
    ):
        control(*words)
    assert float(control("position")) == pytest.approx(15, abs=0.5)
    assert [control(word) for word in ("status", "volume", "loop", "shuffle")] == [
        "Paused",
        "0.400000",
        "Playlist",
        "On",
    ]
    control("next")
    assert (control("status"), player.playing != "Song 1") == ("Paused", True)
    control("play")
    player.hear()
    control("stop")
    assert control("status") == "Stopped"
    control("open", player.library.song(4).path.as_uri())
    player.until(lambda: player.playing == "Song 3" and player.hub.state.playing)


def test_signals_and_notifications(player):
    from dbus_fast import Message, MessageType
    from dbus_fast.aio import MessageBus

    seen, ready, over = [], threading.Event(), threading.Event()

    def on_message(message):
        seen.append((message.member, message.body))
        if message.message_type is MessageType.METHOD_CALL:
            answer = ("u", [7]) if message.member == "Notify" else ("as", [["body-markup"]])
            return Message.new_method_return(message, *answer)
        return None

    async def desktop():
        bus = await MessageBus().connect()
        bus.add_message_handler(on_message)
        await bus.request_name("org.freedesktop.Notifications")
        daemon = ("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus")
        await bus.call(Message(*daemon, "AddMatch", signature="s", body=["type=signal,path=/org/mpris/MediaPlayer2"]))
        ready.set()
        await asyncio.to_thread(over.wait, 60)
        bus.disconnect()

    def bodies(member):
        return [body for name, body in seen if name == member]

    threading.Thread(target=asyncio.run, args=[desktop()], daemon=True).start()
    assert ready.wait(30)
    player.library.store.settings.set("notify", True)
    player.window.hide()
    player.hub.jukebox.play_now(player.library.song(1))
    assert player.until(lambda: bodies("Notify"))[0][3:5] == [TITLE, "A &amp; &lt;i&gt;B"]
    player.hub.jukebox.pause(True)
    player.hub.jukebox.seek(30)
    assert player.until(lambda: bodies("Seeked"))[0][0] == pytest.approx(30e6, abs=5e5)
    changes = [body[1] for body in bodies("PropertiesChanged")]
    assert any(change["Metadata"].value.get("xesam:title") for change in changes if "Metadata" in change)
    assert not any("Position" in change for change in changes)
    over.set()


def test_the_tray_menu_and_media_keys(player):
    player.choose(player.window.desktop.menu, "Play")
    player.hear()
    first = player.playing
    QTest.keyClick(player.window, Qt.Key.Key_MediaNext)
    player.until(lambda: player.playing != first)
    QTest.keyClick(player.window, Qt.Key.Key_MediaPlay)
    player.until(lambda: not player.hub.state.playing)
    player.window.hide()
    player.choose(player.window.desktop.menu, "Show the window")
    assert player.window.isVisible()


def test_a_second_launch_hands_over_its_file_even_after_a_crash(bus, speakers, data_folder, scanned):
    command = [sys.executable, "-m", "playlistgen", "--library", data_folder, "play"]

    def ask(*words):
        return subprocess.run(["playerctl", *words], capture_output=True, text=True).stdout.strip()

    for title in ("calm 3", "calm 5"):
        with subprocess.Popen(command) as first:
            try:
                wait_until(lambda: ask("--list-all"), 60)
                subprocess.run([*command, scanned / "music" / "calm" / f"{title}.flac"], check=True, timeout=60)
                wait_until(lambda title=title: ask("metadata", "title") == title)
                assert ask("--list-all") == "playlistgen"
            finally:
                first.kill()
        wait_until(lambda: not ask("--list-all"))


def test_doctor_says_whether_there_is_a_bus(request, tmp_path, capsys):
    command = ["--library", str(tmp_path), "doctor"]
    assert main(command) == 0
    assert "without Desktop   media keys work only in the window" in capsys.readouterr().out
    request.getfixturevalue("bus")
    assert main(command) == 0
    assert "ok      Desktop" in capsys.readouterr().out
