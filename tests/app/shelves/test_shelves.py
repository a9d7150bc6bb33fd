from collections import Counter

import numpy as np
import pytest

from playlistgen import Library, Shelves, SongMap
from playlistgen.app.groups.tree import DEEPEST
from playlistgen.app.map.proposals import organise_the_rest
from playlistgen.app.shelves.proposals import adopt, from_folders, from_genres
from playlistgen.domain import Facet, InputError, NotFoundError, Tags
from playlistgen.evaluation.libraries import fill, hear_tags, library_from_vectors

from support import planted
from support.music import calm, write
from support.planted import kind

PATHS = ["Calm/Piano", "Calm/Strings", "Loud/Metal"]


@pytest.fixture
def shelves(plant):
    """Three kinds of twenty, with three of each filed."""
    shelves = Shelves(plant(3, 20))
    for song in shelves.library.songs()[:9]:
        shelves.put(song, PATHS[kind(song, 3)])
    return shelves


def contents(shelves):
    return {path: [song.id for song in shelves.songs_on(path)] for path in shelves.paths()}


def test_the_rest_and_new_arrivals_are_suggested_where_their_kind_is(shelves):
    fill(shelves.library, planted.clusters(3, 21)[60:], planted.FACETS)
    shelves.boldness = 0.75
    songs = shelves.library.songs()
    assert [shelves.suggest(song) for song in songs] == PATHS * 21
    assert (shelves.shelf_of(songs[0]), shelves.shelf_of(songs[9])) == ("Calm/Piano", None)
    assert shelves.confidence(songs[9], "Loud") < 0.1 < 0.5 < shelves.confidence(songs[9]) < 1
    assert (len(shelves.songs_on("calm")), len(shelves.songs_on("calm", suggested=True))) == (6, 42)


def test_a_song_between_two_siblings_goes_to_their_parent_unless_the_listener_is_boldest(shelves):
    vectors = planted.clusters(3, 20)
    piano, strings = vectors[0:9:3].mean(axis=0), vectors[1:9:3].mean(axis=0)
    fill(shelves.library, np.linspace(piano, strings, 41), planted.FACETS)
    blends = shelves.library.songs()[60:]
    shelves.boldness = 0.75
    assert list(dict.fromkeys(map(shelves.suggest, blends))) == ["Calm/Piano", "Calm", "Calm/Strings"]
    shelves.boldness = 1
    assert set(map(shelves.suggest, blends)) == set(PATHS[:2])


def drawn(shelves, path):
    return shelves.songs_on(path, suggested=True)[len(shelves.songs_on(path)) :]


def test_a_shelf_reaches_further_as_songs_are_accepted_or_more_are_asked_for(plant):
    shelves = Shelves(plant(5, 100))
    for number, name in enumerate("AB"):
        shelves.put(shelves.library.songs()[number:15:5], name)
    counts = [len(drawn(shelves, "A"))]
    for change in (
        lambda: shelves.reach("A", -1),
        lambda: shelves.reach("A", 2),
        lambda: shelves.accept(drawn(shelves, "A")),
    ):
        change()
        counts.append(len(drawn(shelves, "A")))
        assert {kind(song, 5) for song in drawn(shelves, "A")} == {0}
        assert len(drawn(shelves, "B")) == 14
    assert counts[1] < counts[0] == 14 < counts[2] < counts[3]


def test_a_shelf_of_songs_with_nothing_in_common_draws_next_to_none():
    noise = np.random.default_rng(0).normal(size=(400, 200)).astype(np.float32)
    with library_from_vectors(noise, [Facet("Tone", 200)]) as library:
        (shelves := Shelves(library)).put(library.songs()[:20], "Anything")
        assert len(drawn(shelves, "Anything")) < 3


def test_a_song_is_on_several_shelves_until_it_is_put_on_one(shelves):
    song = shelves.library.song(1)
    shelves.add(song, "Dinner")
    shelves.add(song, "Calm")
    assert (shelves.shelves_of(song), shelves.shelf_of(song)) == (["Calm/Piano", "Dinner"], "Calm/Piano")
    shelves.delete("Calm")
    assert shelves.shelves_of(song) == ["Dinner"]
    shelves.undo()
    shelves.put(song, "Loud")
    assert shelves.shelves_of(song) == ["Loud"]


def test_an_era_draws_its_own_songs_from_shelves_that_hold_everything(plant):
    years = np.random.default_rng(0).integers(1960, 2020, 240).tolist()
    hear_tags(library := plant(3, 80, [Tags(f"{n:03}", 200, year=year) for n, year in enumerate(years)]))
    shelves, songs = Shelves(library), library.songs()
    for number in range(3):
        shelves.put(songs[number::3], f"Kind {number}")
    shelves.add(library.songs("year:1980-1989")[:6], "Eighties")
    assert len(offered := drawn(shelves, "Eighties")) >= 10
    assert np.mean([1978 <= song.year <= 1991 for song in offered]) > 0.8
    assert shelves.accept(offered[0], "Eighties") == 1
    assert shelves.shelves_of(offered[0]) == [f"Kind {kind(offered[0], 3)}", "Eighties"]


def test_songs_on_a_small_shelf_are_among_each_others_similar_songs(plant):
    shelves = Shelves(library := plant(5, 60))
    shelves.put(mates := library.songs()[:5], "Odd")
    assert all(set(mates) - {song} <= set(library.similar(song, 10)) for song in mates)
    shelves.undo()
    assert not set(mates) & set(library.similar(mates[0], 20))


@pytest.mark.parametrize(
    ("search", "count"),
    [
        ("shelf:calm", 6),
        ("shelf:PIANO", 3),
        (r"shelf:calm\piano", 3),
        ("-shelf:loud", 57),
        ("shelf:pian", 0),
        ("shelf:%", 0),
    ],
)
def test_a_search_finds_what_is_filed_on_a_shelf_and_below_it(shelves, search, count):
    assert len(shelves.library.songs(search)) == count


def test_a_correction_retrains_and_accepting_files(shelves):
    metal = [song for song in shelves.library.songs() if kind(song, 3) == 2]
    shelves.boldness = 0.75
    shelves.put(metal[:3], "Loud")  # songs may lie on an inner shelf, and its child is now empty
    assert shelves.suggest(metal[9]) == "Loud"
    assert shelves.accept(metal) == 17
    assert shelves.songs_on("Loud") == metal


def test_no_shelf_an_empty_one_and_a_single_song(plant, empty):
    shelves = Shelves(plant(3, 20))
    songs = shelves.library.songs()
    assert shelves.suggest(songs[3]) == ""
    shelves.create("Later")
    assert shelves.suggest(songs[3]) == ""
    shelves.put(songs[0], "One")
    assert [kind(song, 3) for song in shelves.songs_on("One", suggested=True)] == [0] * 7
    assert (Shelves(empty).to_file_next(3), organise_the_rest(SongMap(empty))) == ([], [])


def test_every_change_is_undone_in_turn_even_after_a_restart(shelves):
    before, states = contents(shelves), []
    for change in (
        lambda: shelves.rename("Calm", "Soft"),
        lambda: shelves.move("Loud/Metal", "Soft"),
        lambda: shelves.merge("Soft/Strings", "Soft/Piano"),
        lambda: shelves.take_off(shelves.library.song(1)),
        lambda: shelves.delete("Soft"),
    ):
        change()
        states.append(contents(shelves))
    assert states[3] == {"Loud": [], "Soft": [*range(2, 10)], "Soft/Metal": [3, 6, 9], "Soft/Piano": [2, 4, 5, 7, 8]}
    assert states[4] == {"Loud": []}
    with Library(shelves.library.data_folder) as library:
        for state in [*states[-2::-1], before]:
            assert Shelves(library).undo()
            assert contents(shelves) == state


def test_merging_joins_sub_shelves_of_one_name(shelves):
    shelves.put(shelves.library.song(10), "Loud/piano")
    shelves.merge("Loud", "Calm")
    assert (contents(shelves)["Calm/Piano"], len(shelves.paths())) == ([1, 4, 7, 10], 4)


@pytest.mark.parametrize("typed", [" calm / PIANO ", "Calm\\Piano", "/Calm//Piano/"])
def test_paths_as_they_are_typed(shelves, typed):
    shelves.put(song := shelves.library.song(11), typed)
    assert shelves.shelf_of(song) == "Calm/Piano"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda s: s.create(" / "), "needs a name"),
        (lambda s: s.move("Calm", "Calm/Piano/New"), "inside itself"),
        (lambda s: s.merge("Calm", "Calm/Piano"), "inside itself"),
        (lambda s: s.rename("Calm", "loud"), "already a shelf"),
        (lambda s: s.delete("Calm/Harp"), "There are: Calm/Piano"),
        (lambda s: s.move("Calm", "a/" * (DEEPEST - 1)), "nested at most"),
        (lambda s: setattr(s, "boldness", np.nan), "from 0 to 1"),
    ],
)
def test_a_refused_change_names_the_cause_and_changes_nothing(shelves, change, cause):
    before = contents(shelves)
    with pytest.raises((InputError, NotFoundError), match=cause):
        change(shelves)
    assert contents(shelves) == before


def test_starting_from_folders_or_genres_spares_what_is_filed(two_kinds, plant):
    shelves = Shelves(two_kinds)
    shelves.put(two_kinds.find_song("calm 0"), "Mine")
    assert from_folders(shelves) == 19
    assert {path: len(ids) for path, ids in contents(shelves).items()} == {"calm": 9, "drums": 10, "Mine": 1}
    tagged = Shelves(plant(3, 1, [Tags("a", 9, genre=genre) for genre in ("Rock; Soul", "rock, pop", "")]))
    from_genres(tagged)
    assert contents(tagged) == {"Rock": [1, 2]}


def test_with_nothing_filed_the_kinds_are_proposed(plant):
    shelves = Shelves(plant(4, 20))
    proposal = organise_the_rest(SongMap(shelves.library))
    assert sorted(sorted(new.song_ids) for new in proposal) == [list(range(first, 81, 4)) for first in (1, 2, 3, 4)]
    assert (len({new.names for new in proposal}), shelves.paths()) == (4, [])
    assert (adopt(shelves, proposal[:1]), len(shelves.paths())) == (20, 1)


def test_a_proposal_finds_the_unknown_kind_and_leaves_the_known_ones(plant):
    shelves = Shelves(plant(4, 20))
    for song in shelves.library.songs()[:32]:
        if kind(song, 4) < 3:
            shelves.put(song, PATHS[kind(song, 4)])
    proposal = organise_the_rest(SongMap(shelves.library))
    kinds = [Counter((id_ - 1) % 4 for id_ in new.song_ids) for new in proposal]
    assert (kinds[0][3], sum(kinds, Counter()).total() < 25) == (20, True)
    assert not shelves.filed_ids() & {id_ for new in proposal for id_ in new.song_ids}


def test_marks_that_make_another_word_make_another_shelf(shelves):
    for name in ("ハート", "ハード", "ปา", "ป่า", "Cafe", "café"):
        shelves.create(name)
    assert len(shelves.paths()) == 5 + 5


def test_filing_by_folder_again_revives_no_shelf_and_passes_over_loose_files(two_kinds, tmp_path):
    two_kinds.scan([write(tmp_path / "Downloads/loose.flac", calm(99))], jobs=1)
    from_folders(shelves := Shelves(two_kinds))
    shelves.rename("drums", "Loud")
    assert (from_folders(shelves), shelves.paths()) == (0, ["calm", "Loud"])


def test_a_full_shelf_does_not_draw_the_songs_of_small_ones(plant):
    shelves = Shelves(plant(3, 100, noise=2))
    songs, shelves.boldness = shelves.library.songs(), 1
    for number, filed in enumerate((50, 4, 4)):
        shelves.put(songs[number::3][:filed], f"{number}")
    assert np.mean([shelves.suggest(song) == "0" for song in songs[150:]]) < 0.5  # a third belong there
