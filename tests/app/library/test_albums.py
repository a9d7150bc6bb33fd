import pytest

from playlistgen import Shelves, Station
from playlistgen.app.library.browsing import albums_by, list_albums
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.domain import Tags

from support.browsing import groups

HITS = {"album": "Greatest Hits"}


def add(library, folder, tracks=(1, 2), suffix="flac", artists=("Band",), prefix="", **tags):
    store = library.store
    root = store.files.add_folder(library.data_folder / "music")
    for place, track in enumerate(tracks):
        name = f"{folder}/{prefix}{track:02}.{suffix}"
        own = Tags(name, 9, track=track, artist=artists[place % len(artists)], **{"album": "Blue", **tags})
        store.tags.save(None, store.files.save(None, root.id, name, 0, 0, ""), root.path / name, name, own)


def sizes(library):
    return sorted(len(album.song_ids) for album in list_albums(library))


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ({"folder": "Blue", "year": 1994}, {"folder": "Blue (2)", "year": 2001}, [2, 2]),
        ({"folder": "Blue"}, {"folder": "Blue", "suffix": "mp3"}, [2, 2]),
        ({"folder": "FLAC/Blue"}, {"folder": "MP3/Blue", "suffix": "mp3"}, [2, 2]),
        ({"folder": "A", "artists": ["Ann"]}, {"folder": "B", "artists": ["Bo"], "tracks": (3, 4)}, [2, 2]),
        ({"folder": "Blue/CD1"}, {"folder": "Blue/Disc 2 - Live"}, [4]),
        ({"folder": "Dawn", "disc": 1}, {"folder": "Dusk", "disc": 2}, [4]),
        ({"folder": "Blue/Disc One"}, {"folder": "Blue/Disc Two"}, [4]),
        ({"folder": "Blue", "disc": 1}, {"folder": "Blue/Bonus", "disc": 2, "artists": ["Cy", "Di"]}, [4]),
        ({"folder": "CD1", "album": "Blue (disc 1: Dawn)"}, {"folder": "CD2", "album": "Blue (disc 2: Dusk)"}, [4]),
        ({"folder": "A", "album_artist": "Ann"}, {"folder": "A", "album_artist": "Ann ft. Bo", "tracks": [3]}, [3]),
        ({"folder": "A", "disc": 1, "year": 1981}, {"folder": "B", "disc": 2, "year": 2003, "artists": ["Bo"]}, [2, 2]),
        (
            {"folder": "Mix", "compilation": True, "album_artist": "Ann"},
            {"folder": "Mix", "compilation": True, "album_artist": "Bo", "tracks": (3, 4)},
            [4],
        ),
        ({"folder": "Blue/First half"}, {"folder": "Blue/Second half"}, [4]),
        ({"folder": "1", "album": "Blue (Disc 1)"}, {"folder": "2", "album": "Blue (Disc 2)"}, [4]),
        (
            {"folder": "Mix", "year": 1971, "compilation": True, "artists": ["Ann", "Bo"]},
            {"folder": "Mix", "year": 1985, "compilation": True, "artists": ["Cy", "Di"], "tracks": (3, 4)},
            [4],
        ),
        ({"folder": "New", "year": 1981}, {"folder": "New", "year": 2004, "artists": ["Bo"], "tracks": (5, 6)}, [2, 2]),
        ({"folder": "Blue", "year": 1962}, {"folder": "Blue", "year": 1975, "artists": ["Bo"], "tracks": (3, 4)}, [4]),
        ({"folder": "New", **HITS}, {"folder": "New", "artists": ["Bo"], "tracks": (3, 4), **HITS}, [2, 2]),
        ({"folder": "New", "tracks": [3], **HITS}, {"folder": "New", "artists": ["Bo"], "tracks": [7], **HITS}, [1, 1]),
        ({"folder": "New", "disc": 1, **HITS}, {"folder": "New", "artists": ["Bo"], "disc": 2, **HITS}, [2, 2]),
        (
            {"folder": "New", "artists": ["Ann", "Bo"], **HITS},
            {"folder": "New", "artists": ["Cy", "Di"], "tracks": (3, 4), **HITS},
            [4],
        ),
    ],
)
def test_what_makes_an_album(empty, one, other, expected):
    add(empty, **one)
    add(empty, **other)
    assert sizes(empty) == expected


def test_a_guest_makes_no_compilation_and_every_album_artist_is_kept(empty):
    add(empty, "One", range(1, 4), artists=["Ann", "Ann feat. Bo", "Ann"])
    add(empty, "Two", album="Duets", album_artist="Bo; Cy")
    assert [album.artist for album in list_albums(empty)] == ["Ann", "Bo; Cy"]
    assert list(groups(empty, "artists")) == ["Ann", "Bo", "Cy"]
    assert [album.title for album in albums_by(empty, "Bo")[0]] == ["Duets", "Blue"]


def test_names_sort_alike_in_every_view(empty):
    for name, sort_name in (("The Cranes", ""), ("Dido", ""), ("Zoe Abel", "Abel, Zoe"), ("Blur", "")):
        add(empty, name, [1], artists=[name], artist_sort=sort_name, album=name)
    expected = ["Zoe Abel", "Blur", "The Cranes", "Dido"]
    assert [song.artist for song in empty.songs()] == list(groups(empty, "artists")) == expected


def test_numbers_sort_by_value_everywhere(empty):
    names = ["Part 1", "part 02", "Part 10", "Part 123456789", "Part 1234567890", "Part b"]
    for name in reversed(names):
        add(empty, name, [1], artists=[name], album=name, genre=name)
        Playlist.create(empty, name)
        Station.create(empty, name)
        Shelves(empty).create(name)
    for column in ("title", "artist", "album", "genre", "folder"):
        assert [song.album for song in empty.songs_by_id(empty.song_ids(order=column))] == names
    assert [album.title for album in list_albums(empty)] == list(groups(empty, "artists")) == names
    assert list(groups(empty, "genres")) == empty.genres() == Shelves(empty).paths() == names
    assert [each.name for each in Playlist.all(empty)] == [each.name for each in Station.all(empty)[1:]] == names


def test_tracks_without_numbers_are_in_one_order_on_the_album_and_in_lists(empty):
    root = empty.store.files.add_folder(empty.data_folder / "music")
    for name, title in (("10.flac", "Allegro"), ("2.flac", "Largo"), ("1.flac", "Presto")):
        file_id = empty.store.files.save(None, root.id, name, 0, 0, "")
        empty.store.tags.save(None, file_id, root.path / name, name, Tags(title, 9, album="Sonata"))
    assert list_albums(empty)[0].song_ids == empty.song_ids() == [3, 2, 1]


def test_joined_genres_are_split_and_still_found_as_typed(empty):
    for number, genre in enumerate(("Rock; Pop", "pop,Jazz", "R&B/Soul")):
        add(empty, str(number), [1], genre=genre)
    assert {name.lower(): len(ids) for name, ids in groups(empty, "genres").items()} == (
        {"jazz": 1, "pop": 2, "r&b": 1, "rock": 1, "soul": 1}
    )
    assert len(empty.songs("genre:R&B/Soul")) == 1


def test_albums_in_other_orders(empty):
    for name, year, plays, now in (("A", 1990, 5, 300), ("B", 2010, 1, 100), ("C", 2000, 9, 200)):
        empty.clock = lambda now=now: now
        add(empty, name, album=name, year=year, plays=plays)
    orders = {order: "".join(a.title for a in list_albums(empty, "", order)) for order in ("year", "added", "plays")}
    assert orders == {"year": "BCA", "added": "ACB", "plays": "CAB"}


@pytest.mark.parametrize("prefixes", [("1-", "2-"), ("1", "2"), ("CD1 ", "CD2 ")])
def test_discs_in_one_folder_do_not_alternate(empty, prefixes):
    for prefix in prefixes:
        add(empty, "Blue", prefix=prefix)
    assert [album.song_ids for album in list_albums(empty)] == [[1, 2, 3, 4]]
