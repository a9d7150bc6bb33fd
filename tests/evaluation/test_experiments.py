import json

import numpy as np
import pytest
from PIL import Image

from playlistgen.cli import main
from playlistgen.evaluation import sittings
from playlistgen.evaluation.active import measure_tuning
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
    placing, few, correcting = measure_sorting(labelled(["a", "b", "c"], 16, 2), range(1)).values()
    assert placing["labels, tags removed"]["in their own territory"].mean > 0.5
    assert list(few) == ["2 shelves"]
    curve = correcting["territories from 1 filed each"]
    assert curve["5"].mean < curve["0"].mean
