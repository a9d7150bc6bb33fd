"""A station from day to day, through the public interface."""

from datetime import datetime

import numpy as np
import pytest

from playlistgen import PlaylistgenError, Station

from support.planted import kind

KINDS = 5


def sit_down(library, day, hour=20):
    library.clock = datetime(2026, 1, 5 + day, hour).timestamp


def listen(station, count, wanted):
    """The songs that were picked. `wanted` is a kind, or None for a listener who has left the room."""
    heard = []
    for _ in range(count):
        (song,) = station.upcoming(1)
        station.record(song, "played" if wanted in (None, kind(song, KINDS)) else "skipped")
        heard.append(song)
    return heard


def kinds(songs):
    return [kind(song, KINDS) for song in songs]


@pytest.fixture
def mix(plant):
    return Station.my_mix(plant(KINDS, 60))


def test_each_days_mood_is_found_in_a_few_skips_and_one_play_settles_it(mix):
    for day, mood in enumerate([0, 1, 2, 1, 0, 2, 1, 0]):
        sit_down(mix.library, day)
        heard = kinds(listen(mix, 12, mood))
        if day >= 3:
            found = heard.index(mood)
            assert found <= 3
            assert heard[found : found + 4].count(mood) >= 3


def test_a_change_of_mood_is_followed_within_a_sitting(mix):
    sit_down(mix.library, 0)
    listen(mix, 15, 0)
    assert kinds(listen(mix, 15, 3))[-6:].count(3) >= 5


def test_the_first_pick_follows_a_habit(mix):
    hours = [8, 20, 20, 8, 8, 20, 8, 20, 20, 20, 8, 8]
    for day, hour in enumerate(hours):
        sit_down(mix.library, day, hour)
        listen(mix, 10, hour // 20)
    for hour in (8, 20):
        sit_down(mix.library, len(hours), hour)
        assert kinds(mix.upcoming(1)) == [hour // 20]


def test_a_seeded_station_opens_at_its_seeds_whatever_it_was_last_used_for(mix):
    station = Station.create(mix.library, "Seeded", [mix.library.song(1)])
    sit_down(mix.library, 0)
    listen(station, 20, 2)
    sit_down(mix.library, 1)
    assert kinds(station.upcoming(3)) == [0] * 3


def test_a_small_taste_never_runs_dry_and_no_song_comes_twice_in_a_sitting(plant):
    mix = Station.my_mix(plant(KINDS, 25))
    for day in range(5):
        sit_down(mix.library, day)
        heard = listen(mix, 20, 0)
        assert len(set(heard)) == 20
    assert kinds(heard).count(0) >= 15


def test_a_station_says_when_it_has_little_left(plant):
    mix = Station.my_mix(plant(KINDS, 15))
    heard = listen(mix, 8, 0)
    assert not mix.outlook(1).little_left
    heard += listen(mix, 40, 0)
    assert mix.outlook(1).little_left
    assert (kinds(heard).count(0), len(set(heard))) == (15, 48)


def test_a_large_taste_is_worked_through(plant):
    mix = Station.my_mix(plant(KINDS, 400))
    heard = []
    with mix.library.batch():
        for day in range(10):
            sit_down(mix.library, day)
            heard += listen(mix, 30, 0)
    assert len(set(heard)) >= 270
    assert kinds(heard).count(0) >= 270


def test_unattended_plays_hold_the_course(plant):
    meanwhile, after = [], []
    for seed in range(4):
        mix = Station.my_mix(plant(KINDS, 60, seed=seed, noise=1.0))
        sit_down(mix.library, 0)
        listen(mix, 20, 0)
        sit_down(mix.library, 1)
        listen(mix, 10, 0)
        meanwhile += kinds(listen(mix, 20, None))
        after += kinds(listen(mix, 10, 0))
    assert meanwhile.count(0) >= 0.8 * len(meanwhile)
    assert after.count(0) >= 0.8 * len(after)


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_a_long_absence_on_the_first_evening_plays_all_of_a_small_taste_first_and_repeats_nothing(plant, seed):
    mix = Station.my_mix(plant(KINDS, 30, seed=seed))
    heard = listen(mix, 20, 0) + listen(mix, 60, None)
    assert kinds(heard[:38]).count(0) >= 29
    assert len(set(heard)) == 80


@pytest.mark.parametrize(("kind_count", "each"), [(KINDS, 80), (1, 100)])
def test_a_content_listener_hears_no_song_twice_while_wanted_ones_are_unheard(plant, kind_count, each):
    heard = listen(Station.my_mix(plant(kind_count, each)), each - 5, None)
    assert len(set(heard)) == len(heard)


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_a_seeded_station_stays_with_its_seed_after_a_few_skips_that_plays_answer(plant, seed):
    library = plant(KINDS, 60, seed=seed)
    station = Station.create(library, "Seeded", [library.song(1)])
    for _ in range(3):
        station.record(station.upcoming(1)[0], "skipped")
    for song_id in (6, 11, 16):
        station.record(library.song(song_id), "played")
    assert kinds(listen(station, 27, None)).count(0) >= 24


def test_the_clock_may_give_any_finite_number(mix):
    mix.library.clock = lambda: np.int64(1000)
    listen(mix, 2, 0)
    assert [entry.at for entry in mix.history()] == [1000, 1000]
    mix.library.clock = lambda: float("nan")
    with pytest.raises(PlaylistgenError, match="clock"):
        mix.upcoming(1)


def test_a_station_that_knows_little_yet_does_not_say_that_little_is_left(plant):
    mix = Station.my_mix(plant(KINDS, 60, noise=2.0))
    for label in ("skipped", "skipped", "played"):
        mix.record(mix.upcoming(1)[0], label)
    assert not mix.outlook(1).little_left
