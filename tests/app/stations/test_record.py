"""What every station knows from the one history."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playlistgen import Library, Station
from playlistgen.app.stations.evenings import forget_evening
from playlistgen.domain import Label, Tags
from playlistgen.learn.stations.record import circumstances, sitting_start

from support import music
from support.planted import kind

DAY = 86_400
START = 1_704_067_200  # the first of January


def on_day(library, day):
    library.clock = lambda: START + day * DAY


def choose(library, days, plays, skips=()):
    """Each skip comes between plays, so that it is no part of a run."""
    mix = Station.my_mix(library)
    with library.batch():
        for day in days:
            on_day(library, day)
            for place, song_id in enumerate(plays):
                mix.record(library.song(song_id), "played")
                for skipped in skips[place : place + 1]:
                    mix.record(library.song(skipped), "skipped")
    on_day(library, max(days) + 1)
    return mix


def test_a_new_station_knows_what_is_loved_and_skipped_and_keeps_its_own_direction(plant):
    library = plant(2, 60)
    skipped, unknown, loved = (library.similar(library.song(1), 20)[place] for place in (0, 9, 19))
    choose(library, range(8), plays=[loved.id, 2, 4, 6, 8], skips=[skipped.id])
    station = Station.create(library, "New", [library.song(1)])
    chances = station.chances([loved, unknown, skipped])
    assert chances == sorted(chances, reverse=True)
    upcoming = station.upcoming(3)
    assert (loved in upcoming, skipped in upcoming) == (True, False)
    assert {kind(song, 2) for song in station.upcoming(12)} == {0}


def test_an_artist_who_is_always_skipped_lowers_their_unheard_songs(plant):
    library = plant(1, 60, [Tags(str(n), 200, artist=f"artist {n % 3}") for n in range(60)], noise=5)
    choose(library, range(8), plays=[1, 4, 7, 10], skips=[2, 5, 8])
    liked, skipped, unknown = Station.create(library, "New").chances(library.songs_by_id([58, 59, 60]))
    assert liked > unknown > skipped


def test_a_skip_deep_in_a_run_says_less_than_a_lone_one(plant):
    library = plant(1, 40)
    mix = choose(library, [0], plays=range(1, 9), skips=[])
    on_day(library, 0)
    for song_id in range(10, 20):
        mix.record(library.song(song_id), "skipped")
    on_day(library, 1)
    first, last, unknown = Station.create(library, "New").chances(library.songs_by_id([10, 19, 30]))
    assert unknown - last < (unknown - first) / 3


def test_favourites_take_turns_with_new_songs_and_the_setting_shifts_that(plant):
    library = plant(1, 300)
    mix = choose(library, range(6), plays=range(1, 31))

    def favourites():
        return sum(song.id <= 30 for song in mix.upcoming(20))

    assert 10 <= favourites() <= 14
    assert "A favourite this month" in [why for _, why in mix.outlook(5).picks]
    mix.configure(adventure=0.8)
    assert favourites() <= 5
    mix.configure(adventure=0.1)
    on_day(library, 100)
    assert "Not heard since January" in [why for _, why in mix.outlook(5).picks]


def test_a_station_never_feeds_on_its_own_picks(plant):
    library = plant(1, 400)
    mix = choose(library, range(4), plays=range(1, 31))
    evenings = []
    with library.batch():
        for day in range(5, 15):
            on_day(library, day)
            evenings.append([])
            for _ in range(15):
                (song,) = mix.upcoming(1)
                mix.record(song, "played")
                evenings[-1].append(song.id)
    others = [id_ for evening in evenings for id_ in evening if id_ > 30]
    assert len(others) == len(set(others)) >= 50
    assert len({id_ for evening in evenings[:4] for id_ in evening if id_ <= 30}) >= 25


@pytest.mark.parametrize(("by_sound", "low", "high"), [(True, 0.8, 1), (False, 0, 0.35)])
def test_the_sound_is_trusted_as_far_as_it_has_foretold(plant, by_sound, low, high):
    library = plant(2, 150)
    mix, random = Station.my_mix(library), np.random.default_rng(0)
    with library.batch():
        for song_id in random.integers(1, 301, 500).tolist():
            played = song_id % 2 if by_sound else random.random() < 0.5
            mix.record(library.song(song_id), "played" if played else "skipped")
    assert low <= library.record(library.catalog()).trust <= high


def test_a_like_counts_on_every_station_until_a_dislike_follows_it(plant):
    library = plant(1, 12)
    other, song = Station.create(library, "Other"), library.song(1)
    chances = other.chances([song])
    for day, label in enumerate(["liked", "disliked"]):
        on_day(library, day)
        Station.my_mix(library).record(song, label)
        chances += other.chances([song])
    assert chances[1] > chances[0] == chances[2]


def test_listens_from_a_clock_that_was_ahead_make_no_favourites(plant):
    library = plant(1, 30)
    choose(library, range(30), plays=range(1, 21))
    on_day(library, -5)
    assert not library.record(library.catalog()).totals.chosen.any()


def test_a_song_heard_on_one_station_does_not_come_on_another_in_that_sitting(plant):
    library = plant(1, 12)
    mix = Station.my_mix(library)
    for song in library.songs()[:8]:
        mix.record(song, "played")
    assert {song.id for song in Station.create(library, "Other").upcoming(12)} == {9, 10, 11, 12}


def test_the_kept_past_follows_corrections_and_another_process(plant):
    library = plant(1, 50)
    mix = choose(library, range(30), plays=range(1, 21), skips=range(21, 26))
    songs = library.songs()

    def assert_as_if_fresh():
        with Library(library.data_folder) as fresh:
            fresh.clock = library.clock
            assert mix.chances(songs) == pytest.approx(Station.my_mix(fresh).chances(songs), abs=0.002)

    before = mix.chances(songs)
    with Library(library.data_folder) as other:
        for entry in Station.my_mix(other).history(1000)[300:]:
            if entry.song_id == 1:
                Station.my_mix(other).relabel(entry, Label.SKIPPED)
    assert mix.chances(songs)[0] < before[0] - 0.02
    assert_as_if_fresh()
    forget_evening(library, START)
    assert_as_if_fresh()


@pytest.mark.usefixtures("quick_scans")
def test_untagged_songs_are_spaced_by_folder(empty, tmp_path):
    for number in range(12):
        music.write(tmp_path / "music" / f"game {number // 4}" / f"{number}.flac", music.calm(number))
    empty.scan([tmp_path / "music"], jobs=1)
    folders = [song.path.parent for song in Station.create(empty, "A", empty.songs()[:1]).upcoming(8)]
    assert all(one != other for one, other in pairwise(folders))


@given(st.lists(st.tuples(st.floats(0, 20_000), st.booleans()), min_size=1, max_size=60), st.integers(0, 59))
def test_circumstances_are_those_known_before_each_listen(listens, place):
    gaps, played = map(np.array, zip(*listens, strict=True))
    times = gaps.cumsum()
    place %= len(times)
    every = circumstances(times, played, times[-1])
    then = circumstances(times[:place], played[:place], times[place])
    np.testing.assert_allclose(every[place], then[-1], atol=1e-9)
    assert every[place, -1] == (sitting_start(times[:place], times[place]) == place)
