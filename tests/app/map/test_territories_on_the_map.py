from collections import Counter
from contextlib import suppress

import numpy as np
import pytest

from playlistgen import Library, PlaylistgenError, Shelves, SongMap
from playlistgen.app.archive.export import export_library
from playlistgen.app.archive.restore import restore_library
from playlistgen.app.catalog.scaling import refit
from playlistgen.app.map.proposals import organise_the_rest
from playlistgen.app.map.settling import settle
from playlistgen.app.map.snapshot import region_of_shelf
from playlistgen.domain import Tags
from playlistgen.evaluation.libraries import fill, hear_tags
from playlistgen.learn.hexagons import pieces

from support import planted
from support.planted import kind

PATHS = ["A", "A/x", "A/y/deep", "B", "B/x", "C"]


def regions_of(song_map):
    names, cells = song_map.regions(), song_map.cells()
    return {song.id: names[cells[song_map.cell_of(song)]] for song in song_map.library.songs()}


def picture(song_map):
    snapshot, shelves = song_map.snapshot(), song_map.shelves
    return (
        [(cell.number, cell.place, cell.region) for cell in snapshot.cells],
        snapshot.numbers[snapshot.homes].tolist(),
        snapshot.catalog.metric.weights.tolist(),
        song_map.regions(),
        song_map.pins(),
        {path: shelves.songs_on(path) for path in shelves.paths()},
        song_map.library.store.groups.judgements().all,
    )


def check(song_map):
    snapshot, names, shelves = song_map.snapshot(), song_map.regions(), song_map.shelves
    lies_in, pins = regions_of(song_map), song_map.pins()
    tops = [path for path in shelves.paths() if "/" not in path]
    assert set(tops) <= {names.get(region) for region in song_map.cells().values()}
    beside_pins = {song_map.cell_of(song) for song in pins}
    for song in song_map.library.songs():
        if filed := shelves.shelves_of(song):
            assert lies_in[song.id] in [path.partition("/")[0] for path in filed] or song in pins
        elif song_map.cell_of(song) not in beside_pins:
            top = shelves.suggest(song).partition("/")[0]
            assert lies_in[song.id] == top if top else lies_in[song.id] not in tops
    for song_id, pin in snapshot.suggestions.judgements.pins.items():
        assert song_map.cell_of(song_map.library.song(song_id)) == pin.number
    for filing in snapshot.suggestions.judgements.filings:
        said = song_map.library.store.groups.judgements([filing.song_id])
        above = set(snapshot.tree.lineage(filing.number)) - {filing.number}
        assert above.isdisjoint(each.number for each in (*said.filings, *said.refusals))
    assert len({cell.place for cell in snapshot.cells}) == len(song_map.cells())
    assert sorted(settle(snapshot.layout, snapshot.suggestions)) == snapshot.cells


def act(song_map, random):
    shelves, cells = song_map.shelves, list(song_map.cells())
    songs = song_map.library.songs_by_id(random.permutation(80)[: random.integers(1, 5)] + 1)
    path, other = map(str, random.choice(PATHS, 2))
    cell = int(random.choice(cells))

    def move(also=False):
        song_map.move(songs, cell, also)
        assert {song_map.cell_of(song) for song in songs} == {cell}

    actions = [
        *[lambda: shelves.put(songs, path), move] * 3,
        lambda: shelves.add(songs, path),
        lambda: move(also=True),
        lambda: shelves.reach(path, int(random.integers(-2, 3))),
        lambda: shelves.reject(songs),
        lambda: shelves.take_off(songs),
        lambda: shelves.delete(path),
        lambda: shelves.merge(path, other),
        lambda: shelves.move(path, other.partition("/")[2]),
        lambda: song_map.move_to_new_shelf(songs, path, (9 + int(random.integers(99)), 0)),
        lambda: song_map.move_to_new_cell(songs),
        lambda: song_map.move_out(songs),
        lambda: song_map.make_shelf([cell, int(random.choice(cells))], path),
        lambda: song_map.rename_region(song_map.cells()[cell], f"Mine {random.random()}"),
        song_map.rebuild,
    ]
    with suppress(PlaylistgenError):
        actions[random.integers(len(actions))]()


@pytest.mark.parametrize("seed", range(4))
def test_territories_hold_their_songs_and_are_undone_exactly(plant, seed):
    random = np.random.default_rng(seed)
    song_map = SongMap(library := plant(4, 20))
    song_map.shelves.boldness = (0.5, 1)[seed % 2]
    pictures = [picture(song_map)]
    for _ in range(20):
        act(song_map, random)
        check(song_map)
        if song_map.steps()[0] == len(pictures):
            pictures.append(picture(song_map))
    with Library(library.data_folder) as restarted:
        again = SongMap(restarted)
        for earlier in pictures[-2::-1]:
            assert Shelves(restarted).undo()
            assert picture(again) == earlier
        assert not again.undo()
        for later in pictures[1:]:
            assert again.redo()
            assert picture(again) == later


@pytest.fixture
def sorted_map(plant):
    """Four kinds of forty, with five of each of the first three filed."""
    song_map = SongMap(plant(4, 40))
    song_map.snapshot()
    for number, name in enumerate("ABC"):
        song_map.shelves.put(song_map.library.songs()[number:20:4], name)
    return song_map


def test_songs_unlike_every_shelf_stay_unsorted_until_the_boldest(sorted_map):
    songs, lies_in = sorted_map.library.songs(), regions_of(sorted_map)
    shelved = [song for song in songs if lies_in[song.id] in ("A", "B", "C")]
    assert [lies_in[song.id] for song in shelved] == ["ABC?"[kind(song, 4)] for song in shelved]
    assert 3 * 15 <= len(shelved) < 3 * 30
    sorted_map.shelves.boldness = 1
    assert set(regions_of(sorted_map).values()) == set("ABC")
    snapshot = sorted_map.snapshot()
    assert [
        len(pieces(snapshot.cells[at].place for at in snapshot.cells_of_region(region_of_shelf(n)))) for n in (1, 2, 3)
    ] == [1, 1, 1]
    sorted_map.shelves.boldness = 0.5
    assert {song for song in songs if regions_of(sorted_map)[song.id] in ("A", "B", "C")} == set(shelved)


def test_a_song_lands_where_it_is_dropped_and_only_its_followers_move(plant):
    song_map = SongMap(library := plant(6, 60))
    for number, song in enumerate(library.songs()[0:18:6]):
        before = song_map.snapshot()
        if number:
            outcome = song_map.move(song, song_map.cell_of(library.song(1)))
        else:
            outcome = song_map.move_to_new_shelf(song, "Mine", (12, 0))
        after = song_map.snapshot()
        assert after.cells[after.homes[song.id - 1]].place == (12, 0)
        assert set(outcome.followers) <= set(after.moved_since(before))
        assert {(id_ - 1) % 6 for id_ in after.moved_since(before)} == {0}
        assert len(after.moved_since(before)) <= 15


def test_a_plain_drag_leaves_the_other_shelf_too(sorted_map):
    shelves, (on_a, on_b) = sorted_map.shelves, sorted_map.library.songs()[:2]
    shelves.add(on_a, "B")
    sorted_map.move(on_a, sorted_map.cell_of(on_b))
    assert shelves.shelves_of(on_a) == ["B"]


def test_a_song_keeps_its_first_shelf_first_and_its_pin_there(sorted_map):
    shelves, song = sorted_map.shelves, sorted_map.library.song(1)
    sorted_map.move(song, sorted_map.cell_of(song))
    shelves.add(song, "B")
    shelves.add(song, "A/x")
    assert shelves.shelves_of(song) == ["A/x", "B"]
    shelves.take_off(song, "B")
    assert list(sorted_map.pins()) == [song]
    shelves.add(song, "B")
    shelves.merge("A/x", "C")
    assert shelves.shelves_of(song) == ["C", "B"]


def test_undo_after_joining_copies_takes_back_only_its_own_step(sorted_map):
    shelves, (one, other) = sorted_map.shelves, sorted_map.library.songs_by_id([100, 104])
    shelves.put(one, "A")
    shelves.put(other, "B")
    sorted_map.library.same_song(one.id, other.id)
    shelves.undo()
    assert shelves.shelves_of(one) == ["A"]


def test_redo_brings_a_move_back_after_the_map_has_grown(plant):
    song_map = SongMap(library := plant(4, 10))
    song_map.move_to_new_cell(songs := library.songs()[:2])
    song_map.undo()
    fill(library, planted.clusters(4, 150), planted.FACETS)
    song_map.snapshot()
    song_map.redo()
    assert len({song_map.cell_of(song) for song in songs}) == 1


@pytest.mark.parametrize("songs", [1, 2])
def test_every_song_of_a_tiny_library_can_be_pinned(plant, songs):
    song_map = SongMap(library := plant(1, songs))
    song_map.move_to_new_cell(library.songs())
    assert len(song_map.pins()) == songs


def test_a_song_that_is_dragged_out_of_a_territory_stays_off_that_shelf(sorted_map):
    song = sorted_map.shelves.songs_on("A", suggested=True)[6]
    sorted_map.move(song, sorted_map.cell_of(sorted_map.library.song(104)))
    assert song not in sorted_map.shelves.songs_on("A", suggested=True)


def test_a_drag_moves_a_song_between_shelves_unless_it_is_to_stay_too(sorted_map):
    one, other, on_b = sorted_map.library.songs_by_id([1, 5, 2])
    sorted_map.move(one, cell := sorted_map.cell_of(on_b))
    sorted_map.move(other, cell, also=True)
    assert [sorted_map.shelves.shelves_of(song) for song in (one, other)] == [["B"], ["A", "B"]]
    assert sorted_map.cell_of(one) == sorted_map.cell_of(other) == cell


def test_renaming_a_territory_renames_its_shelf(sorted_map):
    region = sorted_map.cells()[sorted_map.cell_of(sorted_map.library.song(1))]
    sorted_map.rename_region(region, "AC/DC")
    assert sorted_map.shelves.paths()[0] == sorted_map.regions()[region] == "AC\u2215DC"
    with pytest.raises(PlaylistgenError, match="already a shelf"):
        sorted_map.rename_region(region, "b")


def test_a_pin_keeps_its_company_and_a_named_region_its_place_whatever_is_suggested(plant):
    song_map = SongMap(library := plant(4, 40))
    song_map.move(library.song(101), song_map.cell_of(library.song(102)))
    song_map.rename_region(region := song_map.cells()[song_map.cell_of(library.song(103))], "Mine")
    song_map.shelves.boldness = 1
    for number, name in enumerate("ABCD"):
        song_map.shelves.put(library.songs()[number:20:4], name)
    assert song_map.cell_of(library.song(101)) == song_map.cell_of(library.song(102))
    assert song_map.regions()[region] == "Mine"
    assert region in song_map.cells().values()


def test_a_rejection_holds_teaches_and_ends_when_the_song_is_filed_there(sorted_map):
    shelves, library = sorted_map.shelves, sorted_map.library
    refused, others = library.songs()[20:60:4], library.songs()[60::4]
    sure, weights = np.mean([shelves.confidence(song, "A") for song in others]), sorted_map.weights()
    assert shelves.reject(refused, "A") == 10
    shelves.boldness = 1
    assert "A" not in map(shelves.suggest, refused)
    shelves.boldness = 0.5
    assert np.mean([shelves.confidence(song, "A") for song in others]) < sure - 0.2
    assert sorted_map.weights() != weights
    shelves.put(refused, "A")
    assert not library.store.groups.judgements().refusals


def test_a_listener_who_sorts_by_era_is_told_so_and_no_facet_drops_to_nothing(plant):
    years = np.random.default_rng(0).choice([1972, 1978, 2005, 2011], 120).tolist()
    hear_tags(library := plant(3, 40, [Tags(str(n), 200, year=year) for n, year in enumerate(years)]))
    song_map, similar = SongMap(library), library.similar(library.song(120), 20)
    songs = sorted(library.songs(), key=lambda song: song.title)
    old, new = ([song for song in songs if (song.year < 1990) == early] for early in (True, False))
    told = []
    for turn in range(8):
        for name, own in (("Recent", new), ("Seventies", old)):
            told.append(song_map.move_to_new_shelf(own[turn], name).lesson)
    assert (set(told[:9]), told[-1], len(set(told))) == ({""}, "You seem to sort by era.", 2)
    drawn = song_map.shelves.songs_on("Seventies", suggested=True)
    assert len(drawn) > 20
    assert set(drawn) <= set(old)
    assert min(song_map.weights().values()) > 0.09
    assert library.similar(library.song(120), 20) != similar


def test_one_song_of_each_artist_brings_the_rest(plant):
    hear_tags(library := plant(3, 40, [Tags(str(n), 200, f"Artist {n // 6}") for n in range(120)]))
    shelves, songs = Shelves(library), library.songs_by_id(range(1, 121))
    shelves.boldness = 1
    for number in range(3):
        shelves.put(songs[6 * number :: 18], str(number))  # by sound, all of these are of one kind
    assert np.mean([shelves.suggest(song) == str(n // 6 % 3) for n, song in enumerate(songs)]) > 0.95


def test_a_proposed_region_becomes_a_shelf_where_it_lies(plant):
    song_map = SongMap(plant(4, 40))
    lies_in, proposal = regions_of(song_map), organise_the_rest(song_map)
    assert {new.names[0]: len(new.song_ids) for new in proposal} == Counter(lies_in.values())
    region = song_map.cells()[song_map.cell_of(song_map.library.song(1))]
    cells = [cell for cell, own in song_map.cells().items() if own == region]
    song_map.rename_region(region, "Mine")
    song_map.make_shelf(cells, "Mine")
    assert song_map.shelves.filed_ids() == {id_ for id_, name in lies_in.items() if name == lies_in[1]}
    assert np.mean([song_map.regions().get(song_map.cells()[cell]) == "Mine" for cell in cells]) > 0.7
    assert list(song_map.regions().values()).count("Mine") == 1


def test_more_shelves_than_cells_all_get_a_territory(plant):
    song_map = SongMap(plant(3, 8))
    song_map.shelves.file({(f"Shelf {id_}",): [id_] for id_ in range(1, 31)})
    check(song_map)
    assert sorted(song_map.regions().values()).count("Shelf 30") == 1


def test_filings_can_be_undone_after_the_map_was_laid_out_again_by_itself(plant):
    song_map = SongMap(library := plant(3, 3))
    song_map.shelves.put(library.song(1), "A")
    song_map.move_to_new_cell(library.song(2))
    fill(library, planted.clusters(3, 40), planted.FACETS)
    refit(library.store, library.sources, settled=True)
    check(song_map)
    assert list(song_map.pins()) == [library.song(2)]
    assert [song_map.undo(), song_map.undo()] == [True, True]
    check(song_map)
    assert (song_map.shelves.paths(), song_map.pins(), len(song_map.cells()) > 20) == ([], {}, True)


@pytest.mark.parametrize("with_map", [True, False])
def test_a_backup_brings_back_rejections_pins_and_the_weights_of_filings(two_kinds, empty, scanned, tmp_path, with_map):
    song_map = SongMap(two_kinds)
    song_map.shelves.put(two_kinds.songs("calm")[:3], "Calm")
    song_map.shelves.put(two_kinds.songs("drums")[:3], "Loud")
    song_map.shelves.reject(two_kinds.find_song("calm 5"))
    song_map.shelves.add(two_kinds.find_song("drums 0"), "Calm")
    song_map.shelves.reach("Loud", -2)
    if with_map:
        song_map.move(two_kinds.find_song("drums 7"), song_map.cell_of(two_kinds.find_song("calm 1")))
    export_library(two_kinds, tmp_path / "backup.json")
    restore_library(empty, tmp_path / "backup.json")
    empty.scan([scanned / "music"], jobs=1)
    restored = SongMap(empty)
    assert restored.weights() == pytest.approx(song_map.weights())
    assert restored.shelves.shelves_of(empty.find_song("drums 0")) == ["Loud", "Calm"]
    assert restored.shelves.tree().shelves == song_map.shelves.tree().shelves
    assert restored.shelves.suggest(empty.find_song("calm 5")) != "Calm"
    assert [song.title for song in restored.pins()] == ["drums 7"] * with_map


def test_a_song_moved_within_its_territory_stays_on_a_sub_shelf_that_has_no_district(plant):
    song_map = SongMap(library := plant(2, 20))
    song_map.shelves.file({("A", f"{id_}"): [id_] for id_ in range(1, 21)})
    for song in library.songs()[:20:3]:
        song_map.move(song, cell := song_map.cell_of(song))
        assert (song_map.shelves.shelf_of(song), song_map.cell_of(song)) == (f"A/{song.id}", cell)


def test_what_filings_taught_goes_with_them_even_after_a_rebuild(sorted_map):
    sorted_map.move(song := sorted_map.library.song(104), sorted_map.cell_of(song))
    sorted_map.rebuild()
    assert not sorted_map.library.store.similarity.weights().start


def test_a_refusal_follows_its_shelf_into_an_empty_one(sorted_map):
    shelves, song = sorted_map.shelves, sorted_map.shelves.songs_on("A", suggested=True)[5]
    shelves.reject(song)
    shelves.create("Z")
    shelves.merge("A", "Z")
    assert (shelves.confidence(song, "Z"), len(shelves.songs_on("Z", suggested=True)) > 10) == (0, True)


def test_a_backup_leaves_the_weights_of_a_library_with_shelves_of_its_own(two_kinds, empty, scanned, tmp_path):
    song_map = SongMap(two_kinds)
    song_map.snapshot()
    song_map.shelves.put(two_kinds.songs("calm")[:3], "Calm")
    export_library(two_kinds, tmp_path / "backup.json")
    empty.scan([scanned / "music"], jobs=1)
    Shelves(empty).put(empty.songs("drums")[:3], "Loud")
    weights = empty.store.similarity.weights()
    assert not restore_library(empty, tmp_path / "backup.json").map_replaced
    assert (empty.store.similarity.weights(), Shelves(empty).paths()) == (weights, ["Calm", "Loud"])
