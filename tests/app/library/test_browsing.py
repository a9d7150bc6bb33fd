import pytest

from playlistgen import PlaylistgenError
from playlistgen.app.library import indexing
from playlistgen.app.library.browsing import list_albums
from playlistgen.domain import Tags

from support.browsing import groups

FILES = {
    "Wall/CD2/1.flac": {"album": "The Wall", "artist": "Pink Floyd", "track": 1},
    "Wall/CD1/2.flac": {"album": "The Wall", "artist": "Pink Floyd", "track": 2},
    "Wall/CD1/1.flac": {"album": "the wall", "artist": "Pink Floyd", "track": 1},
    "Now/b.mp3": {"album": "Hits", "artist": "Abba", "track": 2, "disc": 1},
    "Now/c.mp3": {"album": "Hits", "artist": "Blur", "track": 1, "disc": 2},
    "Now/a.mp3": {"album": "Hits", "artist": "Cher", "track": 10, "disc": 1},
    "Abba/Film/x.mp3": {"album": "Film", "artist": "Abba", "track": 2, "compilation": True},
    "Blur/Film/y.mp3": {"album": "Film", "artist": "Blur", "track": 1, "compilation": True},
    "The Beatles/1.mp3": {
        "album": "Hits",
        "album_artist": "The Beatles",
        "artist": "John",
        "composer": "Lennon; McCartney",
    },
    "Tapes/side 10.wav": {},
    "Tapes/side 2.wav": {},
}


@pytest.fixture
def library(empty):
    store = empty.store
    folder = store.files.add_folder(empty.data_folder / "music")
    for name, tags in FILES.items():
        store.tags.save(
            None, store.files.save(None, folder.id, name, 0, 0, ""), folder.path / name, name, Tags(name, 9, **tags)
        )
    return empty


def titles(library, ids):
    return [song.title for song in library.songs_by_id(ids)]


def test_albums_hold_together_in_disc_and_track_order(library):
    assert [(album.artist, album.title, titles(library, album.song_ids)) for album in list_albums(library)] == [
        ("The Beatles", "Hits", ["The Beatles/1.mp3"]),
        ("Pink Floyd", "the wall", ["Wall/CD1/1.flac", "Wall/CD1/2.flac", "Wall/CD2/1.flac"]),
        ("Various artists", "Film", ["Blur/Film/y.mp3", "Abba/Film/x.mp3"]),
        ("Various artists", "Hits", ["Now/b.mp3", "Now/a.mp3", "Now/c.mp3"]),
        ("Unknown artist", "Tapes", ["Tapes/side 2.wav", "Tapes/side 10.wav"]),
    ]
    assert [len(album.song_ids) for album in list_albums(library, "cher")] == [3]


def test_artists_composers_and_folders(library):
    assert list(map(len, groups(library, "artists").values())) == [1, 3, 5, 2]
    assert groups(library, "composers") == {"Lennon": [9], "McCartney": [9]}
    folders = {tuple(names.split("\0")[1:]): ids for names, ids in groups(library, "folders", "floyd").items()}
    assert folders == {(): [3, 2, 1], ("Wall",): [3, 2, 1], ("Wall", "CD1"): [3, 2], ("Wall", "CD2"): [1]}


def test_sorting_by_album_keeps_two_albums_of_one_name_apart(empty):
    folder = empty.store.files.add_folder(empty.data_folder / "music")
    for name in ("Queen/1", "Abba/2", "Abba/1", "Queen/2"):
        file = empty.store.files.save(None, folder.id, name, 0, 0, "")
        empty.store.tags.save(None, file, folder.path / name, name, Tags(name, 9, album="Hits", track=int(name[-1])))
    assert empty.song_ids(order="album") == [3, 2, 1, 4]


def test_a_large_library_is_indexed_alike_by_another_process(two_kinds, monkeypatch):
    monkeypatch.setattr(two_kinds.index, "refresh", None)
    names = two_kinds.index.stale()
    maker = indexing.ListingMaker(two_kinds, large=0)
    for name in names:
        maker.make(name)
    assert ("genres" in names, two_kinds.index.stale(), two_kinds.genres()) == (True, [], ["calm", "drums"])
    maker.abandon()
    with pytest.raises(PlaylistgenError, match="index"):
        maker.make("albums")
    maker.make("albums")
    maker.rest()
