import json


def test_filing_suggesting_accepting_and_undoing(run):
    run("shelf", "put", "Calm/Chords", "calm 0", "calm 1", "calm 5")
    run("shelf", "put", "Loud", "drums 0", "drums 4", "drums 8")
    assert "7 songs suggested" in run("shelf", "more", "Loud").err
    places = json.loads(run("shelf", "suggest", "--json").out)
    assert {(place["title"][:4], place["shelf"]) for place in places if place["shelf"]} == {
        ("calm", "Calm/Chords"),
        ("drum", "Loud"),
    }
    assert len(run("shelf", "next", "-n", "3").out.splitlines()) == 3
    assert run("playlist", "--shelf", "loud").out.count("drums ") == 20  # a title and a path each
    assert "7 songs filed" in run("shelf", "accept", "Loud").err
    assert run("shelf").out.splitlines()[-1] == "Loud\t10 filed\t0 suggested"
    run("shelf", "undo")
    assert run("shelf", "show", "Loud").out.count("\tfiled\t") == 3
    assert "no shelf “Quiet”" in run("shelf", "delete", "Quiet", status=1).err
    assert "from 0 to 1" in run("shelf", "boldness", "2", status=2).err


def test_a_song_goes_on_a_second_shelf_and_off_one(run):
    run("shelf", "put", "Jazz", "calm 0", "calm 1")
    run("shelf", "put", "Dinner", "calm 0", "--also")
    assert [len(run("songs", f"shelf:{name}").out.splitlines()) for name in ("jazz", "dinner")] == [2, 1]
    run("shelf", "take-off", "calm 0", "--shelf", "Jazz")
    assert [len(run("songs", f"shelf:{name}").out.splitlines()) for name in ("jazz", "dinner")] == [1, 1]


def test_a_folder_stands_for_its_songs(run, scanned):
    assert "10 songs filed" in run("shelf", "put", "Loud", scanned / "music/drums").err


def test_a_proposal_changes_nothing_until_it_is_accepted(run):
    lines = [line.split("\t") for line in run("shelf", "organise").out.splitlines()]
    assert (sorted(line[1] for line in lines), run("shelf").out) == (["calm", "drums"], "")
    assert "no line 3" in run("shelf", "organise", "--accept", "3", status=1).err
    run("shelf", "organise", "--accept", "2")
    assert run("shelf").out.startswith(f"{lines[1][1]}\t10 filed")


def test_rejecting_and_redoing(run):
    run("shelf", "put", "Calm", "calm 0", "calm 1")
    assert "No shelf holds" in run("shelf", "reject", "drums 2", status=1).err
    assert "1 song will stay off" in run("shelf", "reject", "calm 2").err
    run("map", "undo")
    assert run("shelf", "suggest", "calm 2").out.startswith("Calm")
    run("shelf", "redo")
    assert run("shelf", "suggest", "calm 2").out.startswith("(no shelf)")
    assert run("map", "move", "drums 3", "--to", "calm 0").err.startswith("Filed on “Calm”.")
