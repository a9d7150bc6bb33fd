"""Steering a sitting, guests, and widening."""

import pytest

from playlistgen import Station
from playlistgen.app.stations.course import Steer
from playlistgen.app.stations.guests import guests_present, set_guests
from playlistgen.app.stations.steering import can_widen, steer_station, take_back_steering, widen
from playlistgen.domain import InputError

from support.planted import kind

HOUR = 3600


@pytest.fixture
def station(plant):
    """Three kinds, of energy 20, 50 and 80. It plays the middle one."""
    library = plant(3, 30)
    with library.batch():
        for song in library.songs():
            library.store.songs.set_heard(song.id, [], 20 + 30 * kind(song, 3))
    mix = Station.my_mix(library)
    for song_id in (2, 5, 8):
        mix.record(library.song(song_id), "played")
    return mix


def kinds(station):
    return {kind(song, 3) for song in station.upcoming(5)}


@pytest.mark.parametrize(
    ("steer", "allowed", "words"),
    [
        (Steer.CALMER, {0}, "calmer"),
        (Steer.LIVELIER, {2}, "livelier"),
        (Steer.DIFFERENT, {0, 2}, "different"),
        (Steer.STAY, {1}, "Staying close to “000007”"),
    ],
)
def test_steering_shows_at_once_and_can_be_taken_back(station, steer, allowed, words):
    before = station.outlook(5)
    steer_station(station, steer)
    assert kinds(station) <= allowed
    assert words in station.outlook(5).aim
    assert station.outlook(1).steers == {steer}
    take_back_steering(station)
    assert station.outlook(5) == before


def test_steering_lasts_through_songs_and_ends_with_the_sitting(station):
    steer_station(station, Steer.CALMER)
    station.library.clock = lambda: 1.5 * HOUR
    station.record(station.upcoming(1)[0], "skipped")
    station.library.clock = lambda: 3 * HOUR
    assert kinds(station) == {0}
    station.library.clock = lambda: 6 * HOUR
    assert (kinds(station), station.outlook(1).steers) == ({1}, set())


def test_stay_here_keeps_to_the_playing_song_and_not_to_the_taste(station):
    steer_station(station, Steer.STAY, station.library.song(3))
    assert kinds(station) == {2}


def test_refusals_name_the_cause(station):
    with pytest.raises(InputError, match="has not been steered"):
        take_back_steering(station)
    steer_station(station, Steer.CALMER, station.library.song(1))
    with pytest.raises(InputError, match="nothing calmer"):
        steer_station(station, Steer.CALMER)


def test_guests_teach_nothing_until_the_sitting_ends(station):
    library = station.library
    taught = station.picker().taste.examples.rows.tolist()
    set_guests(library, True)
    for hour, label in enumerate(["played", "skipped", "liked", "disliked"]):
        library.clock = lambda hour=hour: hour * HOUR
        station.record(library.song(10 + hour), label)
    assert [entry.why_not_counted for entry in station.history(4)] == ["guests"] * 4
    assert sorted(station.lasting_picker().taste.examples.rows) == sorted(taught)
    library.clock = lambda: 6 * HOUR
    assert not guests_present(library)


def test_widening_drops_the_limit_then_adds_adventure_and_can_be_undone(station):
    station.configure(search="energy:50")
    before = station.options
    undos = [widen(station)[1], widen(station)[1]]
    assert (station.options.search, station.options.adventure, can_widen(station)) == ("", 0.5, False)
    for undo in undos:
        undo()
    assert station.options == before


def test_during_one_song_livelier_takes_back_one_calmer(station):
    steer_station(station, Steer.CALMER)
    steer_station(station, Steer.LIVELIER)
    assert (kinds(station), station.outlook(1).steers) == ({1}, set())


def test_a_stay_needs_a_song_and_ends_when_that_song_is_skipped(station):
    library = station.library
    steer_station(station, Steer.STAY, library.song(3))
    station.record(library.song(3), "skipped")
    assert (kinds(station), station.outlook(1).steers) == ({1}, set())
    library.clock = lambda: 6 * HOUR
    with pytest.raises(InputError, match="played no analysed song"):
        steer_station(station, Steer.STAY)


def test_a_course_gives_way_before_a_skipped_song_returns(plant):
    mix = Station.my_mix(plant(3, 3))
    steer_station(mix, Steer.DIFFERENT)
    heard = []
    for _ in range(9):
        heard += mix.upcoming(1)
        mix.record(heard[-1], "skipped")
    assert len(set(heard)) == 9


def test_after_two_skips_the_line_says_that_something_else_is_tried(station):
    for _ in range(2):
        station.record(station.upcoming(1)[0], "skipped")
    assert station.outlook(5).aim.startswith("Trying")


@pytest.mark.parametrize("label", ["played", "liked"])
def test_a_play_or_a_like_ends_the_trying(station, label):
    for minute, given in enumerate(("skipped", "skipped", label), 1):
        station.library.clock = lambda minute=minute: 60.0 * minute
        station.record(station.upcoming(1)[0], given)
    assert station.outlook(5).aim.startswith("Going for")
