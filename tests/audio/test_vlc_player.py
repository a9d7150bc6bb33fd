"""Real libVLC, heard through a private PulseAudio."""

import itertools
import os
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import psutil
import pytest

from playlistgen.audio.playback import decoders
from playlistgen.audio.playback.player import Follower, Hearing, Output, Track
from playlistgen.audio.playback.vlc_player import VlcPlayer

from support.music import ENCODERS, RATE, drums, tone, write, write_ape
from support.names import NOT_UTF8, allowed
from support.player_events import Events
from support.speakers import Recording, wait_until

STEP = 2 / 2**15  # of the files' and the sink's 16 bits


@pytest.fixture
def events():
    return Events()


@pytest.fixture
def player(speakers, events):
    with closing(VlcPlayer(events)) as player:
        yield player


@pytest.fixture
def hear(player, events):
    """Plays tracks in a row, and returns their hearings."""

    def hear(*tracks):
        hearings = [Hearing(Track(track) if isinstance(track, Path) else track) for track in tracks]
        player.play(hearings[0])
        player.prepare(hearings[0], [Follower(hearing) for hearing in hearings[1:]], None)
        events.last_end()
        return hearings

    return hear


@pytest.fixture
def record(hear):
    """Like `hear`, and it returns the recording too."""

    def record(*tracks):
        with Recording() as recording:
            hearings = hear(*tracks)
            recording.linger()
        return hearings, recording

    return record


def raised_tone(seconds):
    """No sample of it is silent."""
    return tone(441.7, seconds) + np.float32(0.4)


def test_a_tone_cut_at_odd_places_comes_out_whole_to_its_last_sample(record, tmp_path):
    # The first part is long enough for the others' decoders to start, even on a busy computer.
    whole = raised_tone(7)
    parts = np.split(whole, [220_417, 227_630, 228_399, 276_403])
    hearings, recording = record(*(write(tmp_path / f"{n}.flac", part) for n, part in enumerate(parts)))
    np.testing.assert_allclose(recording.sound, whole, atol=STEP)
    assert [hearing.heard for hearing in hearings] == pytest.approx([len(part) / RATE for part in parts])


def test_the_tracks_of_a_cue_sheet_are_joined_and_end_where_they_should(record, tmp_path):
    whole = raised_tone(4)
    path = write(tmp_path / "album.flac", whole)
    _, recording = record(*(Track(path, *times) for times in itertools.pairwise([1, 1.52, 2.04, 2.6])))
    np.testing.assert_allclose(recording.sound[-RATE:], whole[round(1.6 * RATE) : round(2.6 * RATE)], atol=STEP)
    assert len(recording.sound) == pytest.approx(1.6 * RATE, abs=3)


def test_every_format_is_heard(record, tmp_path):
    paths = [write(tmp_path / f"song{suffix}", tone(440, 0.4)) for suffix in (*ENCODERS, ".ogg")]
    hearings, recording = record(write_ape(tmp_path / "song.ape", seconds=1), *paths)
    assert [(hearing.problem, hearing.heard > 0.3) for hearing in hearings] == [(None, True)] * 12
    assert recording.seconds_of_sound == pytest.approx(1 + 0.4 * 11, abs=0.3)


def test_other_rates_and_channels_keep_their_pitch_and_what_follows_is_not_resampled(record, tmp_path):
    surround = write(tmp_path / "a.flac", np.tile(tone(900, 1, 96_000), (6, 1)), 96_000, "5.1")
    _, recording = record(surround, write(tmp_path / "b.flac", raised_tone(1)))
    assert np.abs(np.fft.rfft(recording.sound[: RATE // 2])).argmax() * 2 == 900
    np.testing.assert_allclose(recording.sound[-RATE:], raised_tone(1), atol=STEP)


def test_a_follower_that_is_replaced_at_the_last_moment_gives_way(player, events, tmp_path):
    first, dropped, chosen = (Hearing(Track(write(tmp_path / f"{n}.flac", tone(440, 2 / n)))) for n in (1, 2, 3))
    player.play(first)
    player.prepare(first, [Follower(dropped)], None)
    wait_until(lambda: first.position > 0.5)
    player.prepare(first, [Follower(chosen)], None)
    assert (events.last_end(), dropped.heard) == (chosen, 0)


def test_pause_and_seek_fade_and_a_seek_lands_on_its_sample(player, tmp_path):
    ramp = np.linspace(0.3, 0.9, 6 * RATE, dtype=np.float32)  # each sample tells its time
    hearing = Hearing(Track(write(tmp_path / "a.flac", ramp)), 1.0)
    with Recording() as recording:
        player.play(hearing)
        wait_until(lambda: hearing.heard)
        player.seek(4.0)
        wait_until(lambda: hearing.position > 4.3)
        player.pause(True)
        recording.linger(0.4)
    samples = recording.samples
    # In each of the two stretches, the first sample at full level that follows the fade in.
    onsets = np.flatnonzero((samples[:-1] == 0) & (samples[1:] > 0))
    assert (samples[onsets + RATE // 50] - 0.3) * 10 == pytest.approx([1.02, 4.02], abs=0.005)
    assert np.diff(samples).max() < 0.01
    assert samples[-1] == 0
    assert recording.sound[-1] < 0.7


@pytest.mark.parametrize("name", allowed("Live: 1999.wav", "#2 %20 é.wav", f"{NOT_UTF8}.wav"))
def test_awkward_names_play(hear, tmp_path, name):
    (hearing,) = hear(write(tmp_path / "plain.wav", tone(440, 0.5)).rename(tmp_path / name))
    assert hearing.heard == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("content", "problem", "reason"),
    [
        (b"", "unplayable", "empty"),
        (bytes(range(256)) * 400, "unplayable", "not a music"),
        (None, "unreachable", "no such"),
    ],
    ids=["empty", "garbage", "missing"],
)
def test_a_broken_file_is_refused_with_its_reason(hear, tmp_path, content, problem, reason):
    if content is not None:
        (tmp_path / "a.mp3").write_bytes(content)
    (hearing,) = hear(tmp_path / "a.mp3")
    assert (hearing.problem, reason in hearing.reason, hearing.heard) == (problem, True, 0)


def test_a_playlist_disguised_as_a_song_leads_nowhere(player, events, tmp_path):
    write(tmp_path / "other.mp3", tone(440, 1))
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.mp3"
        texts = [
            f"#EXTM3U\n#EXT-X-TARGETDURATION:10\n#EXTINF:10,\n{address}\n#EXT-X-ENDLIST\n",
            f"[playlist]\nFile1={address}\nNumberOfEntries=1\n",
            "ffconcat version 1.0\nfile other.mp3\n",
        ]
        for text, suffix in itertools.product(texts, (".mp3", ".flac", ".m4a")):
            (path := tmp_path / f"song{suffix}").write_text(text)
            player.play(Hearing(Track(path)))
            assert events.last_end().problem == "unplayable"
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_truncated_file_is_heard_only_as_far_as_it_goes(hear, tmp_path):
    path = write(tmp_path / "a.flac", drums(0, 10))
    os.truncate(path, path.stat().st_size // 12)
    assert 0.3 < hear(path)[0].heard < 1.5


def test_a_song_longer_than_it_claims_is_not_cut_short(hear, tmp_path):
    track = Track(write(tmp_path / "a.wav", tone(440, 1.2)), seconds=0.2)
    assert hear(track)[0].heard == pytest.approx(1.2)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a FIFO")
def test_a_file_that_hangs_holds_up_no_other(record, player, events, tmp_path, monkeypatch):
    monkeypatch.setattr(decoders, "TIME_LIMIT_SECONDS", 2)
    hanging = tmp_path / "hangs.wav"
    os.mkfifo(hanging)
    (before, stuck), recording = record(write(tmp_path / "a.flac", tone(440, 1)), hanging)
    assert (before.problem, recording.seconds_of_sound) == (None, pytest.approx(1, abs=0.03))
    assert (stuck.problem, stuck.heard) == ("unreachable", 0)


def test_a_decoder_that_is_killed_is_replaced_unheard(player, events, tmp_path):
    hearing = Hearing(Track(write(tmp_path / "a.flac", tone(440, 60, 8000), 8000)))
    player.play(hearing)
    wait_until(lambda: hearing.heard)
    victims = [
        child for child in psutil.Process().children() if "playlistgen.audio.playback.decoders" in child.cmdline()
    ]
    assert victims
    for victim in victims:
        victim.kill()
    player.seek(59.5)
    assert (events.last_end().problem, hearing.position) == (None, pytest.approx(60))


@pytest.mark.parametrize("output", [Output(muted=True), Output(volume=0)])
def test_muted_from_the_start_is_silent_and_unheard(record, player, tmp_path, output):
    player.set_output(output)
    (hearing,), recording = record(write(tmp_path / "a.flac", tone(440, 0.6)))
    assert (hearing.problem, hearing.heard, recording.seconds_of_sound) == (None, 0, 0)


def test_missing_libvlc_is_explained(tmp_path):
    command = [sys.executable, "-m", "playlistgen", "--library", tmp_path, "doctor"]
    done = subprocess.run(
        command, env=os.environ | {"PYTHON_VLC_LIB_PATH": "/nonexistent"}, capture_output=True, text=True
    )
    assert done.returncode == 1
    assert "Install" in done.stdout
    assert "ok      Analyser" in done.stdout
