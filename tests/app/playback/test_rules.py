"""What the listener does, and what each thing plays and teaches. Songs last 200 s, on a player with no clock."""

import sqlite3
import threading
from contextlib import closing, contextmanager

import pytest
from sklearn.svm import SVC

from playlistgen import Station
from playlistgen.app.library.history import timeline
from playlistgen.app.playback.play_queue import Repeat
from playlistgen.app.stations.course import Steer
from playlistgen.app.stations.guests import NOTHING_LEARNED, set_guests
from playlistgen.app.stations.steering import steer_station
from playlistgen.domain import StorageError
from playlistgen.store import database

from support.listener import Listener, listen_counts
from support.planted import kind

SONGS = [1, 2, 3, 4]


@pytest.fixture
def library(plant):
    return plant(2, 20)


@pytest.fixture
def me(library):
    with closing((listener := Listener(library)).jukebox):
        yield listener


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(database, "WAIT_FOR_WRITER_SECONDS", 0.01)


@contextmanager
def locked(library):
    with closing(sqlite3.connect(library.store.path)) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        yield


def remove(library, song_id):
    library.store.recordings.forget([song_id])


@pytest.mark.parametrize(("heard", "label", "counts"), [(179, "skipped", (0, 1)), (180, "played", (1, 0))])
def test_next_after_nine_tenths_is_a_full_play(me, library, heard, label, counts):
    me.play_list("List", SONGS, 0)
    me.hear(heard)
    me.skip()
    assert (me.lessons(), me.sounding, listen_counts(library, [1])) == ([("next", label)], 2, {1: counts})


def test_previous_takes_a_skip_or_a_dislike_back(me):
    me.play_list("List", SONGS, 0)
    for leave in (me.skip, me.dislike):
        me.hear(5)
        leave()
        me.previous()
        assert (me.sounding, me.state.lineup.after_play.song.id) == (1, 2)
    assert me.lessons() == [("next", None), ("previous", None)] * 2


def test_previous_restarts_a_song_under_way_and_then_goes_back_in_the_list(me):
    me.play_list("List", SONGS, 2)
    me.hear(30)
    me.previous()
    assert (me.sounding, me.jukebox.position) == (3, 0)
    me.previous()
    assert me.sounding == 2


def test_seeking_to_the_end_stopping_choosing_and_quitting_teach_nothing(me, library):
    me.play_list("List", SONGS, 0)
    me.hear(5)
    me.seek(199)
    me.hear()
    me.stop()
    assert me.sounding is None
    me.pause(False)
    assert me.sounding == 2
    me.play_now(library.song(4))
    me.jukebox.close()
    assert me.lessons() == [("finished", None), ("stopped", None), ("other song", None), ("quit", None)]


def test_next_in_the_last_seconds_is_no_skip(me):
    me.play_list("List", SONGS, 0)
    me.hear(1)
    me.seek(196)
    me.skip()
    assert me.lessons() == [("next", None)]


def test_muted_playback_teaches_nothing(me):
    me.set_output(muted=True)
    me.play_list("List", SONGS, 0)
    me.hear()
    me.hear(5)
    me.skip()
    assert me.lessons() == [("finished", None), ("next", None)]


def test_without_a_device_the_song_waits_and_then_goes_on(me, library):
    me.play_station(Station.my_mix(library))
    me.hear(30)
    me.player.has_device = False
    me.hear()
    assert (me.lessons(), me.state.output_missing, me.state.playing, me.jukebox.position) == ([], True, False, 30)
    me.player.has_device = True
    me.hear()
    assert (me.lessons(), me.state.playing, library.problems()) == ([("finished", "played")], True, [])


def test_it_gives_up_after_five_songs_in_a_row_fail(me, library):
    me.player.unplayable = {song.path for song in library.songs()}
    me.play_station(Station.my_mix(library))
    for _ in range(9):
        me.hear()
    assert (me.lessons(), me.sounding) == ([("failed", None)] * 5, None)
    assert me.notices[-1].startswith("Stopped, because 5 songs")


def test_one_label_a_listen_and_it_goes_to_the_playing_station(me, library):
    station = Station.create(library, "Mine", [library.song(1)])
    me.play_station(station)
    for presses in ([me.like, me.skip], [me.like, me.dislike], [me.like, me.like, me.skip]):
        me.hear(5)
        for press in presses:
            press()
    assert me.lessons(station) == [("next", "liked"), ("next", "disliked"), ("next", "skipped")]
    assert me.lessons() == []


def test_a_song_that_the_listener_puts_on_does_not_steer_the_playing_station(me, library):
    station = Station.create(library, "Mine", [library.song(1)])
    me.play_station(station)
    me.enqueue([2])
    me.hear()
    me.hear(5)
    me.like()
    me.hear()
    me.hear()
    assert [entry.source for entry in timeline(library, 9)][::-1] == ["Mine", "queue", "Mine", "Mine"]
    assert (station.verdict(library.song(2)), me.lessons()) == (None, [("finished", "liked")])
    assert not any(2 in each.picker().taste.examples.rows + 1 for each in Station.all(library))


@pytest.mark.parametrize(("press", "heard"), [("skip", 5), ("dislike", 5), ("dislike", 190)])
def test_a_skip_or_a_dislike_goes_to_the_successor_worked_out_for_a_skip(me, library, press, heard):
    me.play_station(Station.my_mix(library))
    me.hear(heard)
    playing, lineup = me.state.song, me.state.lineup
    assert kind(lineup.after_play.song, 2) == kind(playing, 2) != kind(lineup.after_skip.song, 2)
    getattr(me, press)()
    assert (me.sounding, me.state.playing) == (lineup.after_skip.song.id, True)


def test_one_skip_fits_the_svm_once_for_each_way_the_next_song_may_end(me, library, monkeypatch):
    me.play_station(Station.my_mix(library))
    me.hear(5)
    fits, fit = [], SVC.fit
    monkeypatch.setattr(SVC, "fit", lambda *arguments, **keywords: fits.append(fit(*arguments, **keywords)))
    me.skip()
    library.clock = lambda: 3.0
    me.refresh()  # as the window does when it sees the new label
    assert len(fits) == 2


def test_unattended_plays_are_counted_until_someone_stirs(me, library):
    me.set_order(repeat=Repeat.ONE)
    me.play_list("One", [1], 0)
    for _ in range(3):
        me.hear()
    me.set_output(volume=90)
    me.hear()
    assert [entry.listen.unattended for entry in Station.my_mix(library).history()[:0:-1]] == [0, 1, 2, 0]


def test_deleting_the_playing_station_hands_over_to_my_mix(me, library):
    me.play_station(station := Station.create(library, "Gone", [library.song(1)]))
    me.hear(5)
    station.delete()
    me.skip()
    assert (me.lessons(), me.state.source) == ([("next", "skipped")], "My mix")


def test_time_heard_is_carried_across_a_restart(me, library):
    me.play_now(library.song(1))
    me.hear(120)
    me.jukebox.close()
    with closing((later := Listener(library)).jukebox):
        later.pause(False)
        later.hear()
        assert later.lessons() == [("quit", None), ("finished", "played")]


def test_up_next_is_there_from_the_first_moment_after_a_restart(me, library):
    me.enqueue([7])
    me.play_station(Station.create(library, "Mine", [library.song(1)]))
    before = me.state.lineup
    me.jukebox.close()
    with closing((later := Listener(library)).jukebox):
        first = later.states[0].lineup
        assert (first.queued, first.later) == (before.queued, before.later)
        assert len(first.later) == 12


def test_skipping_from_the_desktop_stays_paused(me):
    me.play_list("List", SONGS, 0)
    me.pause(True)
    me.skip(keep_paused=True)
    assert (me.state.song.id, me.sounding, me.state.playing) == (2, None, False)
    me.skip()
    assert me.sounding == 3


def assert_the_controls_govern(me):
    assert me.sounding == (me.state.song.id if me.state.playing else None)
    me.pause(True)
    assert me.sounding is None
    me.pause(False)
    assert (me.sounding, me.state.playing) == (me.state.song.id, True)
    me.stop()
    assert (me.sounding, me.state.playing) == (None, False)


@pytest.mark.parametrize("leave", ["skip", "hear"])
def test_a_next_song_that_was_just_removed_is_passed_over(me, library, leave):
    me.play_list("List", SONGS, 0)
    remove(library, 2)
    getattr(me, leave)()
    assert me.sounding == 3
    assert_the_controls_govern(me)


def test_a_skip_while_the_library_is_locked_is_heard_at_once_and_stored_later(impatient, me, library):
    me.play_list("List", SONGS, 0)
    me.hear(5)
    with locked(library):
        me.skip()
        assert me.sounding == 2
        assert "locked" in me.notices[0]
        assert_the_controls_govern(me)
    me.save()
    assert me.lessons() == [("next", "skipped"), ("stopped", None)]


def test_pause_and_stop_do_not_wait_for_a_command_that_is_stuck(me, library, monkeypatch):
    me.play_list("List", SONGS, 0)
    stuck, free = threading.Event(), threading.Event()
    songs_by_id = library.songs_by_id
    monkeypatch.setattr(library, "songs_by_id", lambda ids: (stuck.set(), free.wait()) and songs_by_id(ids))
    me.jukebox.skip()
    stuck.wait()
    me.jukebox.pause(True)
    sounding = me.sounding
    free.set()
    me.wait()
    assert (sounding, me.sounding, me.state.song.id) == (None, None, 2)


@pytest.mark.parametrize("command", ["skip", "previous", "dislike", "pass_over", "hear", "stop"])
def test_whichever_query_of_a_command_fails_the_controls_govern(library, monkeypatch, command):
    borrow, countdown = library.store._borrowed, [-1]

    def failing_once():
        countdown[0] -= 1
        if countdown[0] == 0:
            raise StorageError("The disk hiccuped.")
        return borrow()

    monkeypatch.setattr(library.store, "_borrowed", failing_once)
    with closing((me := Listener(library)).jukebox):
        for query in range(1, 40):
            me.play_list("List", SONGS, 1)
            countdown[0] = query
            getattr(me, command)()
            countdown[0] = -1
            me.refresh()
            assert_the_controls_govern(me)


def test_dislike_and_previous_work_while_the_library_is_locked(impatient, me, library):
    me.play_list("List", SONGS, 0)
    with locked(library):
        me.skip()
        me.previous()
        assert me.sounding == 1
        me.dislike()
        assert me.sounding == 2
    me.save()
    assert me.lessons()[:3] == [("next", None), ("previous", None), ("next", "disliked")]


def test_previous_passes_over_a_removed_song(me, library):
    me.play_list("List", SONGS, 0)
    me.hear()
    me.skip()
    library.store.recordings.forget([2])
    me.previous()
    assert me.sounding == 1


def test_a_station_with_nothing_left_keeps_to_its_limit(me, library):
    station = Station.create(library, "Limited", [library.song(1), library.song(2)])
    station.configure(search="sounds:jazz")
    me.play_station(station)
    me.skip()
    assert not me.sounding


def test_nine_tenths_and_a_quit_is_one_full_play(library):
    with closing((before := Listener(library)).jukebox):
        before.play_list("List", SONGS, 0)
        before.hear(185)
    with closing((after := Listener(library)).jukebox):
        after.toggle()
        after.hear(5)
        after.skip()
        assert after.lessons() == [("quit", "played"), ("next", None)]
    assert listen_counts(library, [1]) == {1: (1, 0)}


def test_history_says_why_a_listen_was_not_counted(me, library):
    me.play_list("List", list(range(1, 9)), 0)
    me.seek(190)
    me.hear(10)
    me.pass_over()
    set_guests(library, True)
    me.like()
    me.hear()
    set_guests(library, False)
    me.hear()
    me.stop()
    causes = [entry.why_not_counted for entry in reversed(Station.my_mix(library).history())]
    assert causes == ["you jumped ahead", "not now", "guests", "guests", "you stopped"]
    assert NOTHING_LEARNED in me.notices


def test_steering_changes_what_follows_at_once(me, library):
    me.play_station(Station.create(library, "A", [library.song(1)]))
    assert kind(me.state.lineup.after_play.song, 2) == 0
    steer_station(Station.open(library, "A"), Steer.DIFFERENT, me.state.song)
    me.refresh()
    me.hear()
    assert kind(me.state.song, 2) == 1
