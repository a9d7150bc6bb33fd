import json
from pathlib import Path

import numpy as np
import pytest

from support import planted


def entries(text):
    return [Path(line).stem for line in text.splitlines() if not line.startswith("#")]


def titles(printed):
    return [song["title"] for song in json.loads(printed.out)]


def test_moving_on_the_map(run):
    assert sum(len(cell["songs"]) for cell in json.loads(run("map", "--json").out)) == 20
    home, goal = run("map", "where", "calm 1").out, run("map", "where", "drums 1").out
    assert run("map", "move", "calm 1", "--to", "drums 1").err.startswith("Pinned.")
    assert titles(run("map", "cell", goal.strip(), "--json"))[0] == "calm 1"
    assert run("map", "pins").out == f"{goal.strip()}\tunexplained\tcalm 1\n"  # every facet tells these apart
    assert sum(json.loads(run("map", "weights", "--json").out).values()) == pytest.approx(14)
    for action, cell in (["undo"], home), (["redo"], goal), (["unpin", "calm 1"], home):
        run("map", *action)
        assert run("map", "where", "calm 1").out == cell
    assert "nothing to redo" in run("map", "redo", status=1).err
    run("map", "rename", json.loads(run("map", "--json").out)[0]["region"], "Mine")
    run("map", "move", "calm 2", "--region", "mine")
    run("map", "move", "calm 3", "calm 4", "--new-cell")
    run("map", "move", "calm 5", "--out")
    run("map", "rebuild")
    assert len(run("map", "pins").out.splitlines()) == 4
    run("map", "reset")
    assert run("map", "pins").out == ""
    assert "no cell 77" in run("map", "cell", 77, status=1).err


def test_generating(run):
    journey = entries(run("playlist", "calm 1", "--to", "drums 1", "-n", 6).out)
    assert (journey[0], journey[-1], len(set(journey))) == ("calm 1", "drums 1", 6)
    assert [title[0] for title in journey] == sorted(title[0] for title in journey)
    cell = run("map", "where", "calm 1").out.strip()
    assert set(entries(run("playlist", "--cell", cell).out)) == set(titles(run("map", "cell", cell, "--json")))
    limited = run("playlist", "calm 1", "--search", "year:1961-1962", "-n", 9)
    assert sorted(entries(limited.out)) == ["calm 1", "calm 2", "drums 1", "drums 2"]
    assert "Only 4 songs" in limited.err
    run("playlist", "calm 1", "--cell", cell, status=2)


@pytest.mark.parametrize("kind", ["m3u8", "pls", "xspf"])
def test_saving_exporting_and_importing(run, tmp_path, kind):
    run("playlists", "create", "Mix", "calm 1", "drums 2", "calm 3")
    run("playlists", "move", "mix", 1, 3)
    run("playlists", "add", "mix", "drums 4")
    run("playlists", "remove", "mix", 2)
    run("playlists", "delete", "mix")
    run("playlists", "undo")
    run("playlist", "--from", "Mix", "-o", path := tmp_path / f"Road trip.{kind}", "--relative")
    assert "Imported “Road trip” with 3 songs" in run("import", path).err
    assert titles(run("playlists", "show", "road trip", "--json")) == ["drums 2", "calm 1", "drums 4"]
    run("import", path, "--station")
    assert "Road trip\t3 seeds" in run("station").out


def test_an_import_lists_what_it_lacks(run, tmp_path):
    (path := tmp_path / "x.m3u").write_text("C:\\Music\\calm\\calm 1.flac\n\x1b[2Jgone.mp3\n")
    printed = run("import", path).err
    assert "Not imported: [2Jgone.mp3: no such file" in printed
    assert "1 song; 1 not found" in printed
    assert "no playlist file" in run("import", tmp_path / "none.m3u", status=1).err


def test_tuning_a_station_and_carrying_it_to_a_folder(run, tmp_path):
    run("station", "create", "Calm", "calm 0")
    first = titles(run("station", "tune", "Calm", "--json"))
    like, unlike = ([title for title in first if title[0] == letter] for letter in "cd")
    second = titles(run("station", "tune", "Calm", "--like", *like, "--unlike", *unlike, "--json"))
    assert len({*first, *second}) == 12
    carry = ("playlist", "--station", "Calm", "-n", 5, "--folder", tmp_path / "car")
    assert "5 songs copied" in run(*carry).err
    assert {path.name[:4] for path in (tmp_path / "car").glob("*.flac")} == {"calm"}
    assert "0 songs copied, 5 already there" in run(*carry).err
    assert "no room" in run(*carry, "--max-mb", 0.3).err


def test_steering(run):
    assert "10 songs" in run("steer", "keep-out", "--genre", "Drums").err
    run("steer", "never", "calm 1")
    run("steer", "not-now", "calm 2")
    assert len(titles(run("station", "next", "My mix", "-n", 20, "--json"))) == 8
    assert {"Genre\tDrums", "Never\tcalm 1"} < set(run("steer").out.splitlines())
    run("steer", "let-in", "--genre", "drums")
    run("steer", "allow", "calm 1")
    assert len(titles(run("station", "next", "My mix", "-n", 20, "--json"))) == 19
    run("station", "record", "My mix", "calm 3", "skipped")
    assert "Forgot 1 song" in run("steer", "forget").err
    assert "skipped" not in run("station", "show", "My mix").out
    run("steer", "forget", "--undo")
    assert "skipped" in run("station", "show", "My mix").out


def table(path, separator=",", end="\n", each=30):
    rows = [[*(f"{value:.3f}" for value in row[:8]), "abc"[i % 3]] for i, row in enumerate(planted.clusters(3, each))]
    header = [*(f"{name}_{part}" for name in ("rms", "tempo", "mfcc1", "chroma") for part in ("mean", "var")), "label"]
    path.write_text("".join(separator.join(row) + end for row in [header, *rows]), newline="")
    return path


def test_the_slides_simulation_is_plotted(run, tmp_path):
    curves = json.loads(run("evaluate", table(tmp_path / "t.csv"), "--json", "--plot", tmp_path / "p.png").out)
    assert len({curve["scenario"] for curve in curves}) == 4
    assert np.mean([curve["agreement"][-1] - curve["agreement"][0] for curve in curves]) > 0.02
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")


def test_a_table_saved_another_way_gives_the_same_figures(run, tmp_path):
    plain, other = table(tmp_path / "a.csv", each=6), table(tmp_path / "b.csv", ";", "\r\n\r\n", each=6)
    assert run("evaluate", plain, "--experiment", "picks").out == run("evaluate", other, "--experiment", "picks").out


def test_a_search_may_begin_with_a_minus_and_json_may_come_first(run):
    assert {title[:4] for title in titles(run("songs", "-genre:drums", "--json"))} == {"calm"}
    assert "Rhythm" in json.loads(run("map", "--json", "weights").out)
