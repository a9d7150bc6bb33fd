from itertools import pairwise

import numpy as np
import pytest

from playlistgen import Library, Station
from playlistgen.app.stations import training
from playlistgen.app.stations.starting import station_from_seeds
from playlistgen.domain import InputError, Label, NotFoundError, Tags
from playlistgen.learn.stations.scheduling import Turn
from playlistgen.learn.stations.svm import BACKGROUND_SONGS

from support.listener import listen_counts
from support.planted import kind


def listen_to(station, count, wanted=lambda song: True):
    heard = []
    for _ in range(count):
        heard += station.upcoming(1)
        station.record(heard[-1], "played" if wanted(heard[-1]) else "skipped")
    return heard


def test_one_seed_and_no_negatives(plant):
    library = plant(4, 30)
    seed = library.song(3)
    upcoming = Station.create(library, "A", [seed]).upcoming(10)
    assert [kind(song, 4) for song in upcoming] == [2] * 10
    assert seed not in upcoming


def test_my_mix_plays_with_nothing_to_go_on_and_after_nothing_but_skips(plant):
    library = plant(3, 30)
    mix = Station.my_mix(library)
    assert len({song.id for song in mix.upcoming(10)}) == 10
    for song in library.songs()[:18:3]:
        mix.record(song, "skipped")
    assert 0 not in {kind(song, 3) for song in mix.upcoming(5)}


def test_skips_and_plays_steer_away_from_the_seed(plant):
    library = plant(4, 60)
    station = Station.create(library, "A", [library.song(1)])
    heard = listen_to(station, 45, lambda song: kind(song, 4) == 1)
    assert sum(kind(song, 4) == 1 for song in heard[-15:]) >= 13


@pytest.mark.parametrize("label", ["played", "skipped"])
def test_three_songs_keep_playing(plant, label):
    library = plant(3, 1)
    heard = listen_to(Station.create(library, "A", [library.song(1)]), 6, lambda song: label == "played")
    assert [song.id for song in heard] in ([2, 3] * 3, [3, 2] * 3)


def test_one_song(plant):
    library = plant(1, 1)
    assert Station.create(library, "A", library.songs()).upcoming(3) == library.similar(library.song(1), 3) == []


@pytest.mark.parametrize(("size", "rest"), [(30, 15), (500, 200)])
def test_a_song_rests_while_new_ones_go_down_well(plant, size, rest):
    library = plant(5, size // 5)
    station = Station.create(library, "A", [library.song(1)])
    favourite = library.song(6)
    station.record(favourite, "liked")
    library.clock = lambda: 86_400
    for song in library.songs()[6 : 5 + rest]:
        station.record(song, "liked")
    assert favourite not in station.upcoming(size)
    station.record(library.song(size), "liked")
    assert favourite in station.upcoming(size)


def test_a_disliked_song_never_returns_to_that_station_alone(plant):
    library = plant(2, 3)
    station, other = (Station.create(library, name, [library.song(1)]) for name in "AB")
    station.record(library.song(3), "disliked")
    assert 3 not in {song.id for song in listen_to(station, 20)}
    assert library.song(3) in other.upcoming(5)


def weights(station):
    examples, ids = station.lasting_picker().taste.examples, station.library.catalog().ids
    return dict(zip(ids[examples.rows].tolist(), examples.weights.tolist(), strict=True))


def test_likes_outweigh_skips_and_only_plays_and_skips_fade(plant):
    library = plant(2, 10)
    station = Station.create(library, "A", [library.song(1)])
    for song_id, label in [(2, "liked"), (2, "skipped"), (2, "skipped"), (3, "disliked"), (3, "played"), (4, "played")]:
        station.record(library.song(song_id), label)
    assert weights(station) == {1: 3, 2: 3, 3: -3, 4: 1}
    library.clock = lambda: 20 * 365 * 86_400
    assert weights(station) == {1: 3, 2: 3, 3: -3}


def test_a_night_of_unattended_plays_does_not_erase_a_taste(plant):
    library = plant(2, 400)
    mix, songs = Station.my_mix(library), library.songs()
    for song in songs[:40]:
        mix.record(song, "skipped" if kind(song, 2) else "played")
    for song in songs[41:641:2]:
        mix.record(song, "played")
    library.clock = lambda: 86_400
    assert {kind(song, 2) for song in mix.upcoming(5)} == {0}


def test_the_training_set_is_bounded_after_years_and_keeps_every_like(plant):
    library = plant(2, 1000)
    mix = Station.my_mix(library)
    with library.store.transaction():
        for song in library.songs():
            mix.record(song, ["skipped", "liked", "disliked", "played"][song.id % 4])
    trained = np.array(list(weights(mix).values()))
    assert len(trained) <= training.MOST_IMPLICIT + training.MOST_DELIBERATE < 450 - BACKGROUND_SONGS
    assert trained[trained >= 3].sum() == 3 * 500


def test_labels_can_be_flipped_and_removed_and_learning_paused(plant):
    library = plant(2, 10)
    mix = Station.my_mix(library)
    mix.record(library.song(1), "played")
    (entry,) = mix.history()
    mix.relabel(entry, Label.PLAYED.opposite)
    assert weights(mix) == {1: -1}
    mix.relabel(entry, None)
    mix.configure(learning="paused")
    mix.record(library.song(2), "skipped")
    assert (weights(mix), len(mix.history())) == ({}, 2)


def test_adventure_mixes_in_songs_near_the_boundary(plant):
    library = plant(4, 50, noise=1.2)
    station = Station.create(library, "A", [library.song(1)])
    listen_to(station, 30, lambda song: kind(song, 4) == 0)
    station.configure(adventure=0)
    assert not any(pick.turn is Turn.ADVENTURE for pick in station.picker().picks(20))
    station.configure(adventure=1)
    picker = station.picker()
    margins = np.abs(picker.taste.scores)
    daring = [pick.song_id - 1 for pick in picker.picks(20) if pick.turn is Turn.ADVENTURE]
    assert len(daring) == 12
    assert margins[daring].max() < np.median(margins)


def test_artists_and_albums_are_spaced_out_but_unknown_ones_are_not_one_artist(plant):
    tags = [Tags(str(n), 200, artist=f"artist {n % 5}", album=f"album {n % 10}") for n in range(100)]
    library = plant(5, 20, tags)
    heard = listen_to(Station.create(library, "A", [library.song(1)]), 16)
    assert all(len({song.artist for song in heard[n : n + 4]}) == 4 for n in range(13))

    library = plant(2, 20, [Tags(str(n), 200, artist="Known" if n % 2 else "", album=str(n)) for n in range(40)])
    assert {song.artist for song in Station.create(library, "A", [library.song(1)]).upcoming(8)} == {""}


def test_spacing_never_brings_back_what_is_being_skipped(plant):
    library = plant(2, 30, [Tags(str(n), 200, artist=f"artist {n % 2}") for n in range(60)])
    heard = listen_to(Station.create(library, "A", [library.song(1)]), 12, lambda song: kind(song, 2) == 0)
    assert sum(kind(song, 2) for song in heard) <= 2


def test_spacing_does_not_water_down_a_taste_that_one_album_holds(plant):
    library = plant(5, 20, [Tags(str(n), 200, album=f"album {n % 5 and n}") for n in range(100)])
    station = Station.create(library, "A", [library.song(1)])
    station.record(library.song(2), "disliked")
    assert {kind(song, 5) for song in station.upcoming(10)} == {0}


def test_a_prolific_artist_is_spaced_out_too(plant):
    library = plant(2, 500, [Tags(str(n), 200, artist=f"artist {n % 2 and n}") for n in range(1000)])
    upcoming = Station.create(library, "A", [library.song(1)]).upcoming(8)
    assert all(a.artist != b.artist for a, b in pairwise(upcoming))


def test_why_names_the_liked_song_and_the_facet_they_share():
    from playlistgen.evaluation.libraries import library_from_vectors

    from support.planted import FACETS

    vectors = np.random.default_rng(0).normal(size=(50, 24)).astype(np.float32)
    vectors[0, 16:] = vectors[1, 16:] = 3
    with library_from_vectors(vectors, FACETS) as library:
        station = Station.create(library, "A", [library.song(9)])
        station.record(library.song(1), "liked")
        why = station.picker().taste.resemblance(2)
    assert (why.song_id, why.facets[0]) == (1, "Rhythm")


def test_a_station_is_the_same_after_a_restart(data_folder):
    with Library(data_folder) as library:
        station = Station.create(library, "Focus", [library.find_song("calm 0")])
        listen_to(station, 3)
        station.set_seeds([library.find_song("drums 0")])
        before = station.upcoming(5), station.history(), station.seeds
    with Library(data_folder) as library:
        station = Station.open(library, "focus")
        assert (station.upcoming(5), station.history(), station.seeds) == before


def test_names_and_mistakes(plant):
    library = plant(2, 5)
    song = library.song(1)
    first = station_from_seeds(library, [song])
    assert (first.name, station_from_seeds(library, [song]).id) == ("Like 000000", first.id)
    for mistake, error in [
        (lambda: Station.create(library, "MY MIX"), "already a station"),
        (lambda: Station.create(library, " \n"), "needs a name"),
        (lambda: first.record(song, "loved"), "played, skipped, liked, disliked"),
        (lambda: first.upcoming(-1), "negative"),
        (lambda: Station.my_mix(library).delete(), "built in"),
    ]:
        with pytest.raises(InputError, match=error):
            mistake()
    first.delete()
    with pytest.raises(NotFoundError, match="The stations are: My mix"):
        Station.open(library, "Like 000000")


def test_similar_songs(two_kinds):
    song = two_kinds.find_song("drums 3")
    similar = two_kinds.similar(song, 100)
    assert [near.genre for near in similar] == ["drums"] * 9 + ["calm"] * 10
    assert two_kinds.similar(song, 4) == similar[:4]


def test_a_verdict_is_no_listen(plant):
    library = plant(2, 10)
    mix = Station.my_mix(library)
    mix.record(library.song(1), "liked")
    mix.record(library.song(2), "disliked")
    assert [(entry.label, entry.listen) for entry in mix.history()] == [("disliked", None), ("liked", None)]
    assert listen_counts(library, [1, 2]) == {}


def test_a_clock_that_was_far_ahead_neither_overrules_verdicts_nor_repeats_songs(plant):
    library = plant(2, 10)
    mix = Station.my_mix(library)
    library.clock = lambda: 1e9
    mix.record(library.song(1), "disliked")
    listen_to(mix, 12)
    library.clock = lambda: 0.0
    mix.record(library.song(1), "liked")
    assert mix.verdict(library.song(1)) == "liked"
    assert len(set(listen_to(mix, 8))) == 8
