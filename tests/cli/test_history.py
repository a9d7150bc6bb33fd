import json

from support.other_players import write_itunes


def test_moving_in_rating_and_live_playlists(run, tmp_path):
    tracks = [{"Location": f"file:///old/calm/calm%20{n}.flac", "Rating": 100, "Play Count": n} for n in (1, 2, 99)]
    path = write_itunes(tmp_path / "Library.xml", tracks)
    assert "2 songs matched, with 2 ratings, 3 plays" in run("import", path).err
    run("rate", "drums 3", 4)
    run("playlists", "live", "Best", "rating:4-5", "--order", "plays", "--descending")
    songs = json.loads(run("playlists", "show", "Best", "--json").out)
    assert [(song["rating"], song["plays"]) for song in songs] == [(5, 2), (5, 1), (4, 0)]
    run("import", "--undo")
    assert run("playlists").out == "Best\t1 song\n"


def test_correcting_an_album(run):
    run("correct", "--search", "genre:calm year:1960-1961", "--album", "Two", "--artist", "Ann")
    (album,) = json.loads(run("albums", "album:two", "--json").out)
    assert (album["title"], album["artist"], album["year"], album["cover"]) == ("Two", "Ann", 1961, None)
    assert [song["title"] for song in album["songs"]] == ["calm 0", "calm 1"]
    assert "Album\tTwo (corrected from “”)" in run("info", "calm 0").out
    run("correct", "--search", "album:two", "--take-back")
    assert json.loads(run("albums", "album:two", "--json").out) == []


def test_exporting_again_remembers_the_options(run, tmp_path):
    run("playlists", "create", "Car", "calm 1")
    run("playlist", "--from", "Car", "-o", tmp_path / "car.m3u8", "--relative")
    run("playlists", "top-up", "Car", "-n", 2)
    run("playlists", "export", "Car")
    paths = [line for line in (tmp_path / "car.m3u8").read_text("utf-8").splitlines() if not line.startswith("#")]
    assert [path[:2] for path in paths] == [".."] * 3
