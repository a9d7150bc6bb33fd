import subprocess
import sys

import hypothesis
import numpy as np
import pytest
from hypothesis import strategies as st

from playlistgen import Library, PlaylistgenError, SongMap, Station
from playlistgen.app.catalog.kept_out import KeptOut
from playlistgen.app.catalog.scaling import refit, refit_if_due
from playlistgen.app.groups import draft
from playlistgen.domain import Tags
from playlistgen.evaluation.libraries import fill, library_from_vectors
from playlistgen.learn import hexagons
from playlistgen.learn.map.som import best_cells

from support import planted
from support.planted import FACETS, kind


def homes(song_map):
    return {song.id: cell for cell in song_map.cells() for song in song_map.songs_in(cell)}


def state(song_map):
    return (
        homes(song_map),
        song_map.snapshot().catalog.metric.weights.tobytes(),
        song_map.pins(),
        song_map.regions(),
        song_map.cells(),
    )


def other_cell(song_map, song):
    return next(cell for cell in song_map.cells() if cell != song_map.cell_of(song))


def two_aspects():
    """Tone and Texture say `i % 2`; Rhythm says `i // 2 % 2`."""
    random, index = np.random.default_rng(0), np.arange(160)
    signs = np.hstack([np.tile(index[:, None] % 2, 16), np.tile(index[:, None] // 2 % 2, 8)])
    return (signs + random.normal(0, 0.6, signs.shape)).astype(np.float32)


@pytest.mark.parametrize("size", [1, 3, 40, 2000])
def test_every_song_has_one_cell_on_a_connected_map(plant, size):
    library = plant(size, 1)
    song_map = SongMap(library)
    assert sum(len(song_map.songs_in(cell)) for cell in song_map.cells()) == len(homes(song_map)) == size
    places = {cell.place for cell in song_map.snapshot().cells}
    assert all(places & set(hexagons.neighbours(place)) for place in places) or len(places) == 1
    assert set(song_map.cells().values()) == set(song_map.regions())


def test_cells_do_not_mix_distinct_kinds(plant):
    song_map = SongMap(plant(4, 50))
    assert all(len({kind(song, 4) for song in song_map.songs_in(cell)}) <= 1 for cell in song_map.cells())


def test_an_empty_library_has_an_empty_map(empty):
    song_map = SongMap(empty)
    assert (song_map.cells(), song_map.weights(), song_map.undo()) == ({}, {}, False)


ACTIONS = st.tuples(
    st.sampled_from(["move", "move", "move", "album", "region", "new", "out", "unpin", "reset", "rebuild"]),
    st.integers(0, 11),  # few songs, so that moves contradict each other
    st.integers(0, 1000),
)


@hypothesis.given(st.sampled_from([4, 20]), st.lists(ACTIONS, min_size=1, max_size=8))
def test_any_moves_leave_valid_weights_true_explanations_and_an_exact_undo(each, actions):
    with library_from_vectors(planted.clusters(3, each, noise=1.0), FACETS) as library:
        song_map, songs = SongMap(library), library.songs()
        states, pinned = [state(song_map)], set()
        for action, which, where in actions:
            song, cell = songs[which], list(song_map.cells())[where % len(song_map.cells())]
            if action in ("move", "album"):
                moved = [song] if action == "move" else songs[which : which + 3]
                song_map.move(moved, cell)
                assert {song_map.cell_of(each) for each in moved} == {cell}
                pinned.update(moved)
            elif action == "region":
                region = song_map.cells()[cell]
                song_map.move_to_region(song, region)
                assert song_map.cells()[song_map.cell_of(song)] == region
                pinned.add(song)
            elif action in ("new", "out"):
                before = song_map.cell_of(song)
                (song_map.move_out if action == "out" else song_map.move_to_new_cell)(song)
                assert song_map.cell_of(song) != before
                pinned.add(song)
            elif action == "unpin" and song in pinned:
                song_map.unpin(song)
                pinned.remove(song)
            elif action == "rebuild":
                song_map.rebuild()
            else:
                song_map.reset()
                pinned.clear()
            states.append(state(song_map))

            snapshot = song_map.snapshot()
            assert set(song_map.pins()) == pinned
            assert snapshot.catalog.metric.weights.min() >= 0
            assert sum(song_map.weights().values()) == pytest.approx(len(FACETS), abs=1e-4)
            indices, prototypes = snapshot.layout.unshelved_prototypes()
            metric = snapshot.catalog.metric
            for each, explained in song_map.pins().items():
                distances = (metric.vectors[each.id - 1] - prototypes) ** 2 @ metric.weights
                own = indices == snapshot.homes[each.id - 1]
                lead = distances[~own].min(initial=9) - distances[own][0]
                assert lead > -1e-3 if explained else lead < 1e-3
        for earlier in reversed(states[:-1]):
            assert song_map.undo()
            assert state(song_map) == earlier
        assert not song_map.undo()
        for later in states[1:]:
            assert song_map.redo()
            assert state(song_map) == later


def sort_by_rhythm(library, moves):
    """Returns the share of songs whose best cell by the weights is that by Rhythm alone, before and after."""
    song_map = SongMap(library)
    snapshot = song_map.snapshot()
    indices, prototypes = snapshot.layout.unshelved_prototypes()
    vectors = snapshot.catalog.metric.vectors[:]
    wanted = best_cells(vectors, prototypes, np.repeat([0, 1], [16, 8]))

    def misplaced():
        return np.flatnonzero(best_cells(vectors, prototypes, library.catalog().metric.weights) != wanted).tolist()

    before = len(misplaced())
    for _ in range(moves):
        for row in [row for row in misplaced() if library.song(row + 1) not in song_map.pins()][:1]:
            song_map.move(library.song(row + 1), int(snapshot.numbers[indices[wanted[row]]]))
    return 1 - before / len(wanted), 1 - len(misplaced()) / len(wanted)


def test_a_listener_who_hears_rhythm_teaches_the_map_similar_songs_and_stations():
    with library_from_vectors(two_aspects(), FACETS) as library:
        seed = library.song(1)
        following, keeping = (Station.create(library, name, [seed]) for name in ("follows", "keeps"))
        keeping.keep_own_weights(True)
        similar, followed, kept = library.similar(seed, 30), following.upcoming(20), keeping.upcoming(20)
        before, after = sort_by_rhythm(library, 12)
        assert before < 0.6 < 0.8 < after
        assert SongMap(library).weights()["Rhythm"] > 2
        assert sum(kind(song, 2) for song in similar) < 3 < sum(kind(song, 2) for song in library.similar(seed, 30))
        assert following.upcoming(20) != followed
        assert keeping.upcoming(20) == kept


def test_one_move_without_a_reason_in_the_sound_leaves_the_weights_nearly_even(plant):
    library = plant(4, 50)
    song_map = SongMap(library)
    outcome = song_map.move(library.song(1), song_map.cell_of(library.song(2)))
    assert song_map.pins() == {library.song(1): False}
    assert all(0.7 < weight < 1.3 for weight in song_map.weights().values())
    assert (len(outcome.followers) < 5, outcome.lesson) == (True, "")


def test_only_the_songs_that_follow_a_drop_move_and_the_outcome_counts_them():
    with library_from_vectors(two_aspects(), FACETS) as library:
        song_map, total = SongMap(library), 0
        for song in library.songs()[:12]:
            before, outcome = homes(song_map), song_map.move_out(song)
            moved = {id_: cell for id_, cell in homes(song_map).items() if cell != before[id_]}
            assert moved == dict.fromkeys([song.id, *outcome.followers], song_map.cell_of(song))
            assert (f"{len(moved) - 1} song" in str(outcome)) == (len(moved) > 1)
            total += len(outcome.followers)
        assert total > 5


def test_a_pinned_song_and_those_it_was_put_with_are_similar_at_once(plant):
    library = plant(4, 50)
    song_map, song, other = SongMap(library), library.song(1), library.song(2)
    assert other not in library.similar(song, 40)
    song_map.move(song, song_map.cell_of(other))
    mates = [mate for mate in library.similar(song, 20) if kind(mate, 4) == 1]
    assert len(mates) >= 4
    assert all(song in library.similar(mate, 20) for mate in mates)
    assert kind(library.similar(song, 1)[0], 4) == 0


def test_an_album_is_one_judgement(plant):
    library = plant(3, 30)
    song_map = SongMap(library)
    song_map.move(library.songs_by_id(range(1, 31, 3)), song_map.cell_of(library.song(2)))
    assert (len({pin.act for pin in library.store.groups.judgements().all}), len(song_map.pins())) == (1, 10)


def test_pins_names_and_undo_survive_a_restart(data_folder):
    with Library(data_folder) as library:
        song_map, song = SongMap(library), library.songs()[0]
        first = state(song_map)
        song_map.move(song, other_cell(song_map, song))
        song_map.rename_region(0, "Mine")
        last = state(song_map)
    with Library(data_folder) as library:
        song_map = SongMap(library)
        assert state(song_map) == last
        assert song_map.regions()[0] == "Mine"
        assert [song_map.undo() for _ in range(3)] == [True, True, False]
        assert state(song_map) == first


MOVER = """
import sys
from playlistgen import Library, SongMap
library = Library(sys.argv[1])
song_map, songs = SongMap(library), library.songs(sys.argv[2])
song_map.cells()
print(flush=True)
for song in songs:
    input()
    song_map.move_out(song)
    print(flush=True)
"""


def test_two_processes_do_not_lose_each_others_moves(two_kinds):
    """Both are told to move at the same moment, ten times."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = [sys.executable, "-c", MOVER, two_kinds.data_folder]
    with subprocess.Popen([*command, "calm"], **pipes) as one, subprocess.Popen([*command, "drums"], **pipes) as two:
        for _ in range(10):
            assert (one.stdout.readline(), two.stdout.readline()) == ("\n", "\n")
            for process in (one, two):
                print(file=process.stdin, flush=True)
        assert (one.wait(), two.wait()) == (0, 0)
    assert set(SongMap(two_kinds).pins()) == set(two_kinds.songs())


def test_a_move_that_is_overtaken_half_way_is_made_again(data_folder, monkeypatch):
    with Library(data_folder) as one, Library(data_folder) as two:
        songs, learn, rivals = one.songs()[:2], draft.weights_for_cells, [SongMap(two)]

        def overtaken_once(*arguments):
            if rivals:
                rivals.pop().move_out(songs[1])
            return learn(*arguments)

        monkeypatch.setattr(draft, "weights_for_cells", overtaken_once)
        SongMap(one).move_out(songs[0])
        assert set(SongMap(two).pins()) == set(songs)


@pytest.mark.parametrize("seed", [2, 5, 6])  # with some, all new songs land in a cell that was empty
def test_new_songs_grow_the_edge_and_no_known_cell_changes(plant, seed):
    library = plant(4, 50)
    song_map = SongMap(library)
    before, cells = homes(song_map), [(cell.number, cell.place) for cell in song_map.snapshot().cells]
    fill(library, planted.clusters(1, 120, seed=seed), FACETS)
    after, grown = homes(song_map), song_map.snapshot().cells
    assert [(cell.number, cell.place) for cell in grown[: len(cells)]] == cells
    assert len({cell.place for cell in grown}) == len(grown) > len(cells)
    assert {id_: after[id_] for id_ in before} == before
    assert song_map.snapshot().sizes.max() < 60


def test_rebuilding_keeps_weights_names_and_the_company_of_a_pin(plant):
    library = plant(4, 50)
    song_map, song, friend = SongMap(library), library.song(1), library.song(2)
    song_map.move(song, song_map.cell_of(friend))
    song_map.rename_region(song_map.cells()[song_map.cell_of(friend)], "Ours")
    weights, company = song_map.weights(), set(song_map.songs_in(song_map.cell_of(song)))
    song_map.rebuild()
    assert song_map.weights() == weights
    assert company <= set(song_map.songs_in(song_map.cell_of(song)))
    assert "Ours" in song_map.regions().values()


def test_a_new_scaling_keeps_the_map_familiar(plant):
    library = plant(4, 50)
    song_map, song = SongMap(library), library.song(1)
    song_map.move(song, cell := song_map.cell_of(library.song(2)))
    before = homes(song_map)
    fill(library, planted.clusters(4, 3, seed=5), FACETS)
    refit(library.store, library.sources, settled=True)
    assert song_map.cell_of(song) == cell
    after = homes(song_map)
    assert np.mean([after[id_] == before[id_] for id_ in before]) > 0.9


def test_a_provisional_map_is_laid_out_again_when_the_scan_ends(plant):
    library = plant(2, 4)
    refit(library.store, library.sources, settled=False)
    song_map, song = SongMap(library), library.song(1)
    song_map.move(song, song_map.cell_of(library.song(2)))
    few = len(song_map.cells())
    fill(library, planted.clusters(6, 60, seed=5), FACETS)
    refit(library.store, library.sources, settled=True)
    assert len(song_map.cells()) > 3 * few
    assert song_map.cell_of(song) == song_map.cell_of(library.song(2))


def test_regions_are_named_by_tags_or_else_by_sound_and_keep_names_through_a_move(plant):
    genres = ["Jazz", "Metal", "Folk"]
    library = plant(3, 40, [Tags(str(i), 200, genre=genres[i % 3]) for i in range(120)])
    song_map = SongMap(library)
    names = song_map.regions()
    for id_, genre in enumerate(genres, 1):
        assert genre in names[song_map.cells()[song_map.cell_of(library.song(id_))]]
    song_map.move(library.song(1), song_map.cell_of(library.song(2)))
    assert song_map.regions() == names
    untagged = list(SongMap(plant(3, 40)).regions().values())
    assert all(untagged)
    assert len(set(untagged)) == len(untagged)


def test_no_region_is_named_after_a_title_or_a_bare_decade(plant):
    library = plant(5, 40, [Tags(f"Click {n}", 200, f"Artist {n % 37}", year=2000 + n % 10) for n in range(200)])
    names = SongMap(library).regions().values()
    assert len(set(names)) == len(names) >= 5
    assert not [name for name in names if "Click" in name or name == "2000s"]


def test_refusals_name_their_cause(two_kinds):
    song_map, song = SongMap(two_kinds), two_kinds.songs("calm")[0]
    with pytest.raises(PlaylistgenError, match="no cell 99"):
        song_map.move(song, 99)
    with pytest.raises(PlaylistgenError, match="Only a song that you have moved"):
        song_map.unpin(song)
    song_map.move_to_new_cell(song)
    two_kinds.keep_out(KeptOut(genres=("calm",)))
    assert (len(homes(song_map)), song_map.pins()) == (10, {})
    with pytest.raises(PlaylistgenError, match="kept out"):
        song_map.cell_of(song)


def test_keeping_a_few_songs_out_hardly_moves_the_others(plant):
    library = plant(6, 800, [Tags(str(i), 200, genre="" if i else "Speech") for i in range(4800)], noise=1.0)
    song_map = SongMap(library)
    before = song_map.snapshot().homes[1:]
    library.keep_out(KeptOut(genres=("Speech",)))
    assert (song_map.snapshot().homes[1:] != before).mean() < 0.005


def test_one_file_opened_first_does_not_freeze_the_scaling_or_the_map(plant):
    library = plant(1, 1)
    song_map = SongMap(library)
    assert len(song_map.cells()) == 1
    fill(library, planted.clusters(4, 50), FACETS)
    refit_if_due(library.store, library.sources, scan_finished=False)
    assert library.catalog().space.scalings[0].fitted_on == 201
    assert song_map.snapshot().is_draft
    assert len(song_map.cells()) == len(SongMap(plant(201, 1)).cells())


def test_a_name_is_true_of_most_of_its_region_and_never_joins_two_tags(plant):
    genres = [("Jazz", "Jazz", "Jazz", "Folk"), ("Rock", "Pop", "Rock", "Pop"), ("A", "B", "C", "D")]
    library = plant(3, 40, [Tags(f"Song {i}", 200, genre=genres[i % 3][i // 3 % 4]) for i in range(120)])
    song_map = SongMap(library)
    names, cells = song_map.regions(), song_map.cells()
    assert any("Jazz" in name for name in names.values())
    for region, name in names.items():
        own = [song.genre for song in library.songs() if cells[song_map.cell_of(song)] == region]
        for genre in {"Jazz", "Folk", "Rock", "Pop", *"ABCD"} & set(name.split()):
            assert own.count(genre) > len(own) / 2


def test_no_facet_drops_to_nothing_after_a_handful_of_moves():
    with library_from_vectors(two_aspects(), FACETS) as library:
        sort_by_rhythm(library, 8)
        assert min(SongMap(library).weights().values()) > 0.15
