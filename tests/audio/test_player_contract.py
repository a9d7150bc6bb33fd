"""What the playback rules rely on, from the real player and the fake one alike."""

import time
from contextlib import closing

import pytest

from playlistgen.audio.playback.player import Follower, Hearing, Output, Track
from playlistgen.audio.playback.vlc_player import VlcPlayer

from support.fake_player import FakePlayer
from support.music import tone, write
from support.player_events import Events
from support.speakers import CAN_LISTEN, wait_until


class Rig:
    def __init__(self, kind, folder):
        self.events = Events()
        self.ends = self.events.ends
        self.player = kind(self.events)
        self.fake = kind is FakePlayer
        self._folder = folder

    def hearing(self, seconds, position=0.0):
        path = write(self._folder / f"{len(list(self._folder.iterdir()))}.wav", tone(440, seconds, 8000), 8000)
        return Hearing(Track(path, seconds=seconds), position)

    def until(self, condition):
        return wait_until(lambda: condition() or (self.fake and self.player.advance(0.1)))

    def end(self):
        self.until(lambda: not self.ends.empty())
        return self.ends.get()

    def linger(self):
        """Long enough for whatever plays to move on."""
        self.player.advance(0.5) if self.fake else time.sleep(0.5)


@pytest.fixture(params=[FakePlayer, VlcPlayer])
def rig(request, tmp_path):
    if request.param is VlcPlayer:
        request.getfixturevalue("speakers")
    rig = Rig(request.param, tmp_path)
    with closing(rig.player):
        yield rig


def test_a_track_is_heard_to_its_end_and_the_follower_starts_by_itself(rig):
    first, second = rig.hearing(1.5), rig.hearing(1.5)
    rig.player.play(first)
    rig.player.prepare(first, [Follower(second)], None)
    assert [rig.end(), rig.end()] == [(first, second), (second, None)]
    assert [(each.problem, each.audible, each.heard > 1) for each in (first, second)] == [(None, True, True)] * 2


def test_a_follower_prepared_for_another_track_is_ignored(rig):
    first = rig.hearing(1)
    rig.player.play(first)
    rig.player.prepare(rig.hearing(1), [Follower(rig.hearing(1))], None)
    assert rig.end() == (first, None)


def test_a_paused_track_waits_and_then_goes_on_from_its_position(rig):
    rig.player.play(hearing := rig.hearing(60, position=20), paused=True)
    rig.linger()
    assert (hearing.position, hearing.heard) == (20, 0)
    rig.player.pause(False)
    rig.until(lambda: hearing.heard > 0.2)
    assert 19.5 < hearing.position < 50


def test_what_a_seek_passes_over_is_not_heard(rig):
    rig.player.play(hearing := rig.hearing(60))
    rig.until(lambda: hearing.heard)
    rig.player.seek(59)
    assert rig.end() == (hearing, None)
    assert (hearing.problem, hearing.heard < 30) == (None, True)


@pytest.mark.parametrize("output", [Output(muted=True), Output(volume=0)])
def test_nothing_is_heard_while_muted(rig, output):
    rig.player.set_output(output)
    rig.player.play(hearing := rig.hearing(1))
    assert rig.end() == (hearing, None)
    assert (hearing.problem, hearing.heard, hearing.audible) == (None, 0, False)


def test_a_track_that_is_stopped_or_replaced_reports_no_end(rig):
    stopped, replaced, last = rig.hearing(60), rig.hearing(60), rig.hearing(1)
    rig.player.play(stopped)
    rig.player.stop()
    rig.player.play(replaced)
    rig.player.play(last)
    assert rig.end() == (last, None)


def test_an_unplayable_track_ends_with_a_problem_and_without_its_follower(rig):
    broken = rig.hearing(5)
    broken.track.path.write_bytes(bytes(range(256)) * 99)
    if rig.fake:
        rig.player.unplayable.add(broken.track.path)
    rig.player.play(broken)
    rig.player.prepare(broken, [Follower(rig.hearing(1))], None)
    assert rig.end() == (broken, None)
    assert (broken.problem, broken.heard) == ("unplayable", 0)


@pytest.mark.parametrize("kind", [FakePlayer, VlcPlayer])
def test_without_a_device_the_track_holds_its_place(kind, tmp_path):
    if kind is VlcPlayer and not CAN_LISTEN:
        pytest.skip("only on Linux are the tests kept from the real speakers")
    rig = Rig(kind, tmp_path)
    rig.player.has_device = False  # the real one has none without the `speakers` fixture
    with closing(rig.player):
        rig.player.play(hearing := rig.hearing(20, position=5))
        rig.until(lambda: rig.events.missing)
        rig.linger()
        assert (hearing.position, hearing.heard, hearing.audible, rig.ends.empty()) == (5, 0, False, True)
        rig.player.pause(True)
        rig.until(lambda: not rig.events.missing)
