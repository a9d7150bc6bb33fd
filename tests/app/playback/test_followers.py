"""How songs are joined, the sleep timer, and jumps in position. Songs last 200 s, on a player with no clock."""

import shutil
from contextlib import closing

import pytest

from playlistgen import Station
from playlistgen.app.playback.controls import SleepAfter
from playlistgen.app.playback.play_queue import Repeat
from playlistgen.domain import Tags

from support.listener import Listener
from support.music import calm, write
from support.speakers import wait_until

ALBUM = [1, 2, 3]


@pytest.fixture
def library(plant):
    """Albums of three songs."""
    return plant(2, 21, [Tags(f"Song {n}", 200, album=f"Album {n // 3}", track=n % 3 + 1) for n in range(42)])


@pytest.fixture
def me(library):
    with closing((listener := Listener(library)).jukebox):
        yield listener


def crossfade(me):
    return me.player.followers[0].crossfade


def test_only_stations_and_shuffle_crossfade_and_never_an_album_in_order(me, library):
    me.play_station(Station.my_mix(library), library.song(3))
    assert crossfade(me) == 0
    me.set_output(crossfade=7)
    assert crossfade(me) == 7
    me.enqueue([4, 5])
    me.hear()
    assert (me.sounding, crossfade(me)) == (4, 0)
    me.dequeue([0])
    me.play_list("Mixed", [1, 9, 20], 0)
    assert crossfade(me) == 0
    me.set_order(shuffle=True)
    assert crossfade(me) == 7
    me.set_order(repeat=Repeat.ONE)
    assert crossfade(me) == 0


def test_a_follower_from_an_earlier_plan_is_still_known_when_it_starts(me):
    me.play_list("Album", ALBUM, 0)
    early = me.player.followers
    me.refresh()
    me.player.followers = early.copy()
    me.hear()
    assert me.jukebox.current.hearing is early[0].hearing


@pytest.mark.parametrize(("after", "songs", "cued"), [(SleepAfter.SONG, 1, 2), (SleepAfter.ALBUM, 3, 4)])
def test_the_sleep_timer_fades_the_last_song_teaches_nothing_and_cues_the_next(me, library, after, songs, cued):
    me.play_list("Two albums", [*ALBUM, 4, 5], 0)
    me.set_sleep_timer(after)
    for number in range(songs):
        assert (me.player.silent_by is me.player.hearing) == (number == songs - 1)
        me.hear()
    assert (me.sounding, me.state.song.id, bool(me.state.sleep)) == (None, cued, False)
    assert [entry.why_not_counted for entry in Station.my_mix(library).history()] == ["the sleep timer was on"] * songs
    me.pause(False)
    me.hear()
    assert (me.sounding, me.lessons()[-1]) == (cued + 1, ("finished", "played"))


def test_a_timed_sleep_keeps_the_place_and_a_skip_before_it_still_counts(me):
    me.play_list("Album", ALBUM, 0)
    me.set_sleep_timer(3600.0)
    me.hear(5)
    me.skip()
    me.hear(190)
    assert me.player.silent_by == me.state.sleep.deadline
    me.set_sleep_timer(0.0)
    wait_until(lambda: not me.state.playing)
    me.wait()
    assert (me.lessons(), me.jukebox.position) == ([("next", "skipped"), ("stopped", None)], 190)


def test_a_sleep_timer_that_is_called_off_changes_nothing(me):
    me.play_list("Album", ALBUM, 0)
    me.set_sleep_timer(SleepAfter.SONG)
    me.set_sleep_timer(None)
    assert me.player.silent_by is None
    me.hear()
    assert (me.sounding, me.lessons()) == (2, [("finished", "played")])


def test_every_jump_in_position_is_announced_and_a_new_song_is_not(me, library):
    def jumps(action):
        before = me.state.seeks
        action()
        return me.state.seeks > before

    me.play_list("Album", ALBUM, 0)
    assert not jumps(me.hear)
    me.hear(50)
    assert jumps(me.previous)
    assert jumps(lambda: me.play_now(library.song(2)))
    me.set_order(repeat=Repeat.ONE)
    assert jumps(me.hear)
    me.hear(50)
    assert jumps(me.stop)


def test_the_equaliser_and_crossfade_outlast_a_restart(library):
    with closing((me := Listener(library)).jukebox):
        me.set_output(equaliser=(1.0,) * 10, crossfade=4)
    with closing((later := Listener(library)).jukebox):
        assert later.player.output == me.player.output


def test_a_drive_that_is_back_plays_at_once(empty, tmp_path):
    for number in range(3):
        write(tmp_path / "drive" / f"{number}.flac", calm(number))
    empty.scan([tmp_path / "drive"], jobs=1)
    shutil.move(tmp_path / "drive", tmp_path / "drawer")
    empty.scan(jobs=1)
    with closing((me := Listener(empty)).jukebox):
        me.pause(False)
        assert me.notices == ["Your songs are offline. Plug in their drive, or add the folder that they have moved to."]
        shutil.move(tmp_path / "drawer", tmp_path / "drive")
        me.pause(False)
        assert (me.state.playing, empty.problems()) == (True, [])
