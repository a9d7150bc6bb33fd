"""The system's mixer, and outputs and drives that come and go, with the real player."""

import re
from contextlib import closing

import pytest

from playlistgen import Station
from playlistgen.app.playback.jukebox import Jukebox

from support.music import tone, write
from support.speakers import Recording, sound_server, wait_until


@pytest.fixture
def server(pulseaudio, monkeypatch):
    """One of its own, since these tests harm it."""
    with sound_server() as server:
        monkeypatch.setenv("PULSE_SERVER", server.address)
        yield server


@pytest.fixture
def jukebox(server, empty, tmp_path):
    for number in range(3):
        write(tmp_path / "music" / f"{number}.wav", tone(400, 60, 8000), 8000)
    empty.new_scan([tmp_path / "music"], 1).run(analyse=False)
    with closing(Jukebox(empty)) as jukebox:
        jukebox.play_list("Tones", empty.song_ids(), 0)
        jukebox.wait()
        wait_until(lambda: jukebox.current.hearing.heard)
        yield jukebox


def sounds_on(sink):
    with Recording(sink) as recording:
        recording.linger(0.1)
    return recording.seconds_of_sound > 0.05


def test_the_mixers_volume_and_mute_outlast_new_songs_seeks_and_pauses(server, jukebox):
    (stream,) = server.streams()
    server.pactl("set-sink-input-volume", stream, "40%")
    server.pactl("set-sink-input-mute", stream, "1")
    wait_until(lambda: (jukebox.state.output.volume, jukebox.state.output.muted) == (40, True))
    for command in (jukebox.skip, lambda: jukebox.seek(9), lambda: (jukebox.pause(True), jukebox.pause(False))):
        before = server.streams()
        command()
        wait_until(lambda before=before: server.streams() not in ([], before))
        assert re.search(r"Mute: yes\s+Volume: .* 40%", server.pactl("list", "sink-inputs"))
    wait_until(lambda: jukebox.position > 9.5)
    assert jukebox.current.hearing.heard == 0


def test_music_goes_on_through_every_change_of_device(server, jukebox):
    for change, sink in (
        (lambda: jukebox.set_output(device="second"), "second"),
        (lambda: jukebox.set_output(device=""), "first"),
        (lambda: jukebox.set_output(device="second"), "second"),
        (lambda: server.unplug("second"), "first"),
        (lambda: server.plug_in("second"), "second"),
    ):
        change()
        wait_until(lambda sink=sink: sounds_on(sink))
    assert jukebox.state.playing
    assert not sounds_on("first")


def leave_only_the_dummy(server):
    server.plug_in("auto_null")
    server.unplug("second")
    server.unplug("first")


def bring_back_the_first(server):
    server.plug_in("first")
    server.unplug("auto_null")


@pytest.mark.parametrize(
    ("lose", "restore"),
    [
        (lambda server: server.kill(), lambda server: server.start()),
        (
            lambda server: server.pactl("suspend-sink", "first", "1"),
            lambda server: server.pactl("suspend-sink", "first", "0"),
        ),
        (leave_only_the_dummy, bring_back_the_first),
    ],
    ids=["restarted", "suspended", "unplugged"],
)
def test_a_lost_output_holds_the_song_and_counts_nothing_until_it_is_back(server, jukebox, lose, restore):
    hearing = jukebox.current.hearing
    lose(server)
    lost_at = hearing.position
    wait_until(lambda: jukebox.state.output_missing)
    assert not jukebox.state.playing
    assert hearing.heard == pytest.approx(hearing.position, abs=0.01)
    assert hearing.position < lost_at + 0.5
    restore(server)
    wait_until(lambda: jukebox.state.playing)
    assert sounds_on("first")
    assert jukebox.current.hearing is hearing


def test_a_skip_without_an_output_teaches_nothing(server, jukebox, empty):
    server.kill()
    wait_until(lambda: jukebox.state.output_missing)
    jukebox.skip()
    jukebox.wait()
    assert Station.my_mix(empty).history()[-1].why_not_counted == "the sound was off"
