"""Real libVLC, heard through a private PulseAudio."""

import os
import queue
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

from playlistgen.audio.decode import read_excerpts
from playlistgen.audio.features.descriptor import describe
from playlistgen.audio.playback import Hearing, Output, Track, VlcPlayer
from playlistgen.files.tags import read_tags

from support.music import ENCODERS, drums, tone, write, write_ape
from support.speakers import Recording, wait_until


@pytest.fixture
def ends():
    return queue.Queue()


@pytest.fixture
def player(ends):
    with closing(VlcPlayer(lambda hearing, follower: ends.put(hearing))) as player:
        yield player


def play_out(player, ends, track):
    player.play(Hearing(track))
    return ends.get(timeout=30)


@pytest.mark.parametrize("suffix", [*ENCODERS, ".ogg", ".ape"])
def test_every_format_is_analysed_and_heard(speakers, player, ends, tmp_path, suffix):
    path = tmp_path / f"song{suffix}"
    write_ape(path) if suffix == ".ape" else write(path, tone(440, 3))
    assert read_tags(path).duration == pytest.approx(3, abs=0.3)
    assert describe(read_excerpts(path)).loudness > -40
    with Recording() as recording:
        hearing = play_out(player, ends, Track(path))
    assert (hearing.problem, hearing.heard > 2.7) == (None, True)
    assert recording.seconds_of_sound > 2
    assert suffix == ".ape" or recording.pitch == pytest.approx(440, abs=5)


@pytest.mark.parametrize("name", ["Live: 1999 #2 %20 é.wav", os.fsdecode(b"caf\xe9.wav")])
def test_awkward_names_play(speakers, player, ends, tmp_path, name):
    path = write(tmp_path / "plain.wav", tone(440, 3)).rename(tmp_path / name)
    assert play_out(player, ends, Track(path)).heard > 2


def test_a_stretch_of_a_file_plays_alone(speakers, player, ends, tmp_path):
    path = write(tmp_path / "album.flac", np.concatenate([tone(300, 4), tone(700, 2), tone(300, 4)]))
    with Recording() as recording:
        hearing = play_out(player, ends, Track(path, 4, 6))
    assert recording.pitch == pytest.approx(700, abs=5)
    assert hearing.heard < 4


@pytest.mark.parametrize("content", [b"", bytes(range(256)) * 400, None], ids=["empty", "garbage", "missing"])
def test_a_broken_file_is_unplayable(speakers, player, ends, tmp_path, content):
    if content is not None:
        (tmp_path / "a.mp3").write_bytes(content)
    hearing = play_out(player, ends, Track(tmp_path / "a.mp3"))
    assert (hearing.problem, hearing.heard) == ("unplayable", 0)


def test_a_truncated_file_is_heard_only_as_far_as_it_goes(speakers, player, ends, tmp_path):
    path = write(tmp_path / "a.flac", drums(0, 20))
    os.truncate(path, path.stat().st_size // 12)
    assert play_out(player, ends, Track(path)).heard < 10


@pytest.mark.parametrize("output", [Output(muted=True), Output(volume=0)])
def test_muted_from_the_start_is_silent_and_unheard(speakers, player, ends, tmp_path, output):
    player.set_output(output)
    with Recording() as recording:
        hearing = play_out(player, ends, Track(write(tmp_path / "a.flac", tone(440, 1.5))))
    assert (hearing.problem, hearing.heard, recording.seconds_of_sound) == (None, 0, 0)


def test_muting_in_the_system_mixer_is_noticed(speakers, player, tmp_path):
    player.play(hearing := Hearing(Track(write(tmp_path / "a.flac", tone(440, 40)))))
    wait_until(lambda: hearing.audible)
    for line in subprocess.check_output(["pactl", "list", "short", "sink-inputs"], text=True).splitlines():
        subprocess.run(["pactl", "set-sink-input-mute", line.split()[0], "1"])
    wait_until(lambda: not hearing.audible)
    heard, position = hearing.heard, hearing.position
    wait_until(lambda: hearing.position > position + 0.5)
    assert hearing.heard == heard


def test_missing_libvlc_is_explained(tmp_path):
    command = [sys.executable, "-m", "playlistgen", "--library", tmp_path, "doctor"]
    done = subprocess.run(
        command, env=os.environ | {"PYTHON_VLC_LIB_PATH": "/nonexistent"}, capture_output=True, text=True
    )
    assert done.returncode == 1
    assert "Install" in done.stdout
    assert "ok      Analyser" in done.stdout


@pytest.mark.parametrize(("suffix", "seconds"), [*((suffix, 2.6) for suffix in (*ENCODERS, ".ogg")), (".wav", 0.9)])
def test_a_song_opened_ahead_is_silent_until_its_turn_and_then_heard(speakers, player, ends, tmp_path, suffix, seconds):
    first = Hearing(Track(write(tmp_path / "silence.wav", np.zeros(66_150, np.float32)), seconds=1.5))
    second = Hearing(Track(write(tmp_path / f"tone{suffix}", tone(440, seconds)), seconds=seconds))
    with Recording() as recording:
        player.play(first)
        player.prepare(first, second, None)
        wait_until(lambda: first.position > 1)
        silent_until = recording.seconds
        assert [ends.get(timeout=30), ends.get(timeout=30)] == [first, second]
    assert recording.levels()[: int(80 * silent_until)].max() < 1e-3
    assert recording.seconds_of_sound > 0.7 * seconds


def test_a_song_longer_than_it_claims_is_not_cut_short(speakers, player, ends, tmp_path):
    first = Hearing(Track(write(tmp_path / "a.wav", tone(440, 4)), seconds=1))
    player.play(first)
    player.prepare(first, Hearing(first.track), None)
    assert ends.get(timeout=30).heard > 3.5


def test_the_next_stretch_of_a_file_follows_without_a_break(speakers, player, ends, tmp_path):
    path = write(tmp_path / "album.flac", tone(440, 4))
    first, second = Hearing(Track(path, 0, 2, 2)), Hearing(Track(path, 2, None, 2))
    player.play(first)
    player.prepare(first, second, None)
    deck = wait_until(lambda: player._deck)
    assert ends.get(timeout=30) is first
    assert player._deck is deck
    assert ends.get(timeout=30).heard == pytest.approx(2, abs=0.5)
