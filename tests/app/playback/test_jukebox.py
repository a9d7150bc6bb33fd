"""What the listener does, through real libVLC, and what each thing teaches."""

import os
import shutil
from contextlib import closing

import pytest

from playlistgen import Station
from playlistgen.app.playback import Jukebox, Repeat
from playlistgen.app.playback.jukebox import NO_OUTPUT

from support.music import drums, write
from support.speakers import wait_until


@pytest.fixture
def notices():
    return []


@pytest.fixture
def jukebox(two_kinds, notices):
    with closing(Jukebox(two_kinds, on_notice=notices.append)) as jukebox:
        yield jukebox


@pytest.fixture(scope="module")
def long_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("long")
    for number in range(4):
        write(folder / f"long {number}.wav", drums(number, 60, 8000), 8000)
    return folder


@pytest.fixture
def long(two_kinds, long_files):
    """Ids of songs that do not end while a test looks away."""
    two_kinds.new_scan([long_files]).run(analyse=False)
    return two_kinds.song_ids("title:long")


@pytest.fixture
def lessons(two_kinds, jukebox):
    def lessons(station=None):
        jukebox.wait()
        history = (station or Station.my_mix(two_kinds)).history()
        return [(listen.ending, listen.label) for listen in reversed(history) if listen.ending]

    return lessons


def hear(jukebox, song_id=None):
    jukebox.wait()
    wait_until(lambda: (turn := jukebox._turn) and song_id in (None, turn.entry.song.id) and turn.hearing.heard > 0)


def test_a_full_play_and_a_skip(speakers, jukebox, two_kinds, long, lessons):
    short = two_kinds.find_song("calm 0").id
    jukebox.play_list("Two", [short, *long], 0)
    hear(jukebox, long[0])
    jukebox.skip()
    assert lessons() == [("finished", "played"), ("next", "skipped")]
    assert jukebox.state.song.id == long[1]
    assert two_kinds.listen_counts([short, long[0]]) == {short: (1, 0), long[0]: (0, 1)}


def test_previous_takes_a_skip_back(speakers, jukebox, long, lessons):
    jukebox.play_list("List", long, 0)
    hear(jukebox)
    jukebox.skip()
    jukebox.previous()
    assert lessons() == [("next", None), ("previous", None)]
    assert (jukebox.state.song.id, jukebox.state.lineup.after_play.song.id) == (long[0], long[1])


def test_seeking_to_the_end_stopping_choosing_and_quitting_teach_nothing(speakers, two_kinds, long):
    with closing(Jukebox(two_kinds)) as jukebox:
        jukebox.play_list("List", long, 0)
        hear(jukebox)
        jukebox.seek(59.5)
        hear(jukebox, long[1])
        jukebox.stop()
        jukebox.pause(False)
        jukebox.wait()
        jukebox.pause(False)
        hear(jukebox)
        jukebox.play_now(two_kinds.song(long[3]))
        hear(jukebox, long[3])
    history = Station.my_mix(two_kinds).history()[::-1]
    assert [listen.ending for listen in history] == ["finished", "stopped", "other song", "quit"]
    assert {listen.label for listen in history} == {None}


def test_muted_playback_teaches_nothing(speakers, jukebox, two_kinds, long, lessons):
    jukebox.set_output(muted=True)
    jukebox.play_list("Two", [two_kinds.find_song("calm 0").id, *long], 0)
    wait_until(lambda: jukebox.state.song and jukebox.state.song.id == long[0] and jukebox.position > 0.5)
    jukebox.skip()
    assert lessons() == [("finished", None), ("next", None)]


def test_without_a_device_it_stops_says_so_and_learns_nothing(jukebox, two_kinds, lessons, notices):
    jukebox.play_station(Station.my_mix(two_kinds))
    wait_until(lambda: notices)
    assert (lessons(), notices, jukebox.state.playing) == ([("failed", None)], [NO_OUTPUT], False)
    assert two_kinds.problems() == []


def test_broken_truncated_and_missing_files_teach_nothing_and_are_passed(
    speakers, jukebox, two_kinds, tmp_path, long, lessons
):
    paths = [write(tmp_path / "bad" / f"{name}.flac", drums(0, 20)) for name in ("broken", "cut", "missing")]
    two_kinds.new_scan([tmp_path / "bad"]).run(analyse=False)
    ids = [two_kinds.find_song(str(path)).id for path in paths]
    paths[0].write_bytes(bytes(range(256)) * 99)
    os.truncate(paths[1], paths[1].stat().st_size // 15)
    shutil.move(paths[2], tmp_path)
    jukebox.play_list("Bad", [*ids, long[0]], 0)
    hear(jukebox, long[0])
    assert lessons() == [("failed", None), ("finished", None), ("failed", None)]
    assert [song.status for song in two_kinds.songs_by_id(ids)] == ["failed", "pending", "offline"]
    assert "unplayable" in two_kinds.song(ids[0]).reason


def test_one_label_a_listen_and_it_goes_to_the_playing_station(speakers, jukebox, two_kinds, long, lessons):
    station = Station.create(two_kinds, "Long", two_kinds.songs_by_id(long[:1]))
    jukebox.enqueue(long[1:])
    jukebox.play_station(station)
    hear(jukebox, long[0])
    jukebox.like()
    jukebox.skip()
    jukebox.like()
    jukebox.dislike()
    hear(jukebox, long[2])
    jukebox.like()
    jukebox.like()
    jukebox.skip()
    assert lessons(station) == [("next", "liked"), ("next", "disliked"), ("next", "skipped")]
    assert lessons() == []


def test_a_skip_goes_to_the_successor_worked_out_for_a_skip(speakers, jukebox, two_kinds):
    jukebox.play_station(Station.my_mix(two_kinds))
    hear(jukebox)
    jukebox.pause(True)
    jukebox.wait()
    playing, lineup = jukebox.state.song, jukebox.state.lineup
    assert lineup.after_play.song.genre == playing.genre != lineup.after_skip.song.genre
    jukebox.skip()
    jukebox.wait()
    assert (jukebox.state.song, jukebox.state.playing) == (lineup.after_skip.song, True)


def test_unattended_plays_are_counted_until_someone_stirs(speakers, jukebox, two_kinds, lessons):
    jukebox.set_order(repeat=Repeat.ONE)
    jukebox.play_list("One", two_kinds.song_ids("calm")[:1], 0)
    wait_until(lambda: len(lessons()) == 2)
    jukebox.set_output(volume=90)
    wait_until(lambda: len(lessons()) == 3)
    assert [listen.unattended for listen in Station.my_mix(two_kinds).history()[::-1][:3]] == [0, 1, 0]


def test_deleting_the_playing_station_hands_over_to_my_mix(speakers, jukebox, two_kinds, long, lessons):
    station = Station.create(two_kinds, "Gone", two_kinds.songs_by_id(long[:1]))
    jukebox.play_station(station)
    hear(jukebox)
    station.delete()
    jukebox.refresh()
    jukebox.skip()
    assert (lessons(), jukebox.state.source) == ([("next", "skipped")], "My mix")


def test_next_in_the_last_seconds_is_no_skip(speakers, jukebox, long, lessons):
    jukebox.play_list("List", long, 0)
    hear(jukebox)
    jukebox.seek(56)
    jukebox.skip()
    assert lessons() == [("next", None)]


def test_time_heard_is_carried_across_a_restart(speakers, two_kinds):
    with closing(Jukebox(two_kinds)) as jukebox:
        jukebox.play_now(two_kinds.find_song("calm 0"))
        wait_until(lambda: jukebox.position > 1.2)
    with closing(Jukebox(two_kinds)) as jukebox:
        jukebox.wait()
        jukebox.pause(False)
        wait_until(lambda: len(Station.my_mix(two_kinds).history()) > 2)
    assert [listen.label for listen in Station.my_mix(two_kinds).history()[-2:]] == ["played", None]
