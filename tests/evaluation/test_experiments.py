import json

import numpy as np
import pytest
from PIL import Image

from playlistgen import Station
from playlistgen.cli import main
from playlistgen.evaluation import histories, sittings
from playlistgen.evaluation.active import measure_tuning
from playlistgen.evaluation.groups import measure_groups
from playlistgen.evaluation.libraries import LabelledSongs
from playlistgen.evaluation.listeners import LARGE_LIBRARY, Listener, listeners_for
from playlistgen.evaluation.picks import LISTENERS, Method, measure_picks
from playlistgen.evaluation.results import Estimate
from playlistgen.evaluation.shelving import hierarchical_measures, measure_shelves
from playlistgen.evaluation.sorting import measure_sorting
from playlistgen.learn.shelves.hierarchies import Hierarchy

from support import planted


def labelled(labels, each, noise):
    return LabelledSongs(planted.clusters(len(labels), each, noise=noise), planted.FACETS, labels * each)


def test_the_interval_is_students():
    assert str(Estimate.of([0.1, 0.2, 0.3])) == "0.200 ±0.248"
    assert str(Estimate.of([0.1])) == "0.100"


def test_hierarchical_measures_by_hand():
    tree, true = Hierarchy(np.array([0, 0, 0, 1, 1])), np.array([3, 3, 3, 3])
    measures = hierarchical_measures(tree, np.array([3, 1, 4, 2]), true)
    assert list(measures.values()) == pytest.approx([(1 + 1 / 2 + 1 / 3) / 4, 4 / 6, 4 / 8, 8 / 14, 1 / 4, 1, 1, 2])
    assert hierarchical_measures(tree, 0 * true, true)["F"] == 0


def test_huclass_leaves_fewer_songs_off_the_path():
    placing, clustering = measure_shelves(labelled(["blues", "rock", "jazz", "pop"], 30, 2.5), range(3)).values()
    assert placing["SVM, HUClass"]["off the path"].mean < placing["SVM"]["off the path"].mean
    assert list(clustering) == ["HAC", "iHAC", "mHAC", "mHAC and iHAC"]


def test_labels_improve_a_tuned_station():
    (table,) = measure_tuning(labelled(["a", "b"], 64, 3.5), [0]).values()
    assert table["5 a round"]["50"].mean > table["5 a round"]["0"].mean


def test_listeners_judge_a_method_that_never_leaves_the_first_label():
    def station(seeds):
        while True:
            yield seeds[0]

    table = measure_picks(Method(lambda song: [0, 1, 2, 3, 4], station), ["a", "b"] * 25, 0, LISTENERS)
    assert [cell.mean for cell in table["a (25)"].values()] == pytest.approx([0.6, 0, 0, 0, 0.5])


def test_the_representations_run_from_files_to_a_plot(scanned, tmp_path, capsys):
    words = ["--experiment", "representations", "--json", "--jobs", "1", "--plot", str(tmp_path / "a.png")]
    assert main(["evaluate", str(scanned / "music"), *words]) == 0
    (table,) = json.loads(capsys.readouterr().out).values()
    assert (len(table), table["playlistgen"]["accuracy"]["mean"]) == (8, 1)
    assert len(Image.open(tmp_path / "a.png").getcolors(10**6)) > 20


def test_a_moody_listener_is_served_better_with_moods_than_without(monkeypatch):
    title = "Another mood each day"
    monkeypatch.setattr(sittings, "listeners_for", lambda count: {title: listeners_for(count)[title]})
    table = sittings.measure_sittings(labelled(["a", "b", "c", "d"], 60, 1.0), [0], print)[title]
    ours, plain, shuffled = (table[name]["unwanted"].mean for name in ("playlistgen", "without sittings", "shuffle"))
    assert ours < 0.25 < plain
    assert shuffled == pytest.approx(0.75, abs=0.1)


@pytest.mark.parametrize("title", listeners_for(LARGE_LIBRARY))
def test_every_listener_finds_a_shuffle_three_quarters_unwanted(title):
    labels = list("abcd") * 100
    listen = listeners_for(LARGE_LIBRARY)[title]
    unwanted = [listen(Listener(sittings.Shuffle(400, seed), labels, seed))["unwanted"] for seed in range(20)]
    assert np.mean(unwanted) == pytest.approx(0.9 if "tenth" in title else 0.75, abs=0.07)


def test_sorting_places_planted_kinds_and_corrections_leave_fewer_misplaced():
    placing, correcting = measure_sorting(labelled(["a", "b", "c"], 16, 2), range(1)).values()
    assert placing["labels, tags removed"]["in their own territory"].mean > 0.5
    curve = correcting["territories from 1 filed each"]
    assert curve["5"].mean < curve["0"].mean


def test_young_shelves_draw_their_own_planted_kind_and_leave_the_rest_still():
    young, reviewing, dragging = measure_groups(labelled(["a", "b", "c", "d"], 20, 0.5), range(2)).values()
    assert (young["1 each"]["songs drawn"].mean, young["3 each"]["right"].mean) == (6, 1)
    assert reviewing["asks for more"]["share found"].mean == 1
    assert dragging["on a cell"]["others that moved"].mean == 0


def write_history(path, seed):
    """Somebody who plays the even songs and skips the odd ones, and returns to a few."""
    random = np.random.default_rng(seed)
    songs = (60 * random.random(240) ** 2).astype(int)
    rows = [f"{n // 20 * 1440 + n % 20 * 4};{song};{song % 15};{(200, 5)[song % 2]}" for n, song in enumerate(songs)]
    path.write_text("\r\n".join(["Minute;Song;Artist;Heard", *rows, ""]))


def test_real_histories_are_replayed_with_weights_from_the_others(tmp_path, capsys):
    for seed in range(2):
        write_history(tmp_path / f"{seed}.csv", seed)
    assert main(["evaluate", str(tmp_path), "--json"]) == 0
    (table,) = json.loads(capsys.readouterr().out).values()
    assert list(table) == ["0", "1", "mean"]
    assert table["mean"]["play over skip"]["mean"] > 0.8


def test_the_listeners_own_history_is_replayed_without_a_change(plant, capsys):
    library = plant(2, 20)
    for turn in range(80):
        library.clock = lambda turn=turn: 86_400.0 * (turn // 10)
        Station.my_mix(library).record(library.song(1 + turn * 7 % 40), ("played", "skipped")[turn % 2])
    before = library.revisions()
    assert main(["--library", str(library.data_folder), "evaluate", "--json"]) == 0
    (table,) = json.loads(capsys.readouterr().out).values()
    assert (table["you"]["play over skip"]["mean"] > 0.8, library.revisions()) == (True, before)


def test_the_measures_of_a_replay():
    sittings, played = np.array([0, 0, 1, 1, 1, 1]), np.array([1, 0, 1, 1, 0, 0], bool)
    assert histories.play_over_skip(sittings, played, np.array([0.0, 1, 5, 3, 3, 1])) == pytest.approx(3.5 / 4 / 1.5)
    assert histories.calibration_error(np.array([0.55, 0.55, 0.9, 0.9]), played[:4]) == pytest.approx(0.075)
