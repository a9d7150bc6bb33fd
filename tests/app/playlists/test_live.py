import pytest

from playlistgen import Station
from playlistgen.app.library.song_order import SongQuery
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.app.playlists.recipes import READY_RULES, LiveRule
from playlistgen.app.undo import undo_latest
from playlistgen.domain import InputError, Tags

DAY = 86_400
TAGS = [
    Tags("Interplanetary Snow", 100, rating=5, plays=12, genre="Jazz"),
    Tags("Planet You (Live)", 200, rating=4, genre="Rock"),
    Tags("NOW OR NEVER", 400, rating=2, genre="Rock"),
    Tags("Don’t Look – Live", 700),
]


@pytest.fixture
def library(plant):
    library = plant(1, 4, TAGS)
    station = Station.my_mix(library)
    library.clock = lambda: 300.0 * DAY
    station.record(library.song(2), "played")
    station.record(library.song(3), "skipped")
    library.clock = lambda: 310.0 * DAY
    return library


@pytest.mark.parametrize(
    ("search", "ids"),
    [
        ("rating:4-5", [1, 2]),
        ("rating:4-5 -played:90d", [1]),
        ("rating:none", [4]),
        ("played:2w", [2]),
        ("played:1w", []),
        ("plays:1-", [1, 2]),
        ("plays:0", [3, 4]),
        ("skips:1", [3]),
        ("added:30d", []),
        ("added:1y", [1, 2, 3, 4]),
        ("length:3-7", [2, 3]),
        ("length:3:20", [2]),
        ("genre:jazz OR rating:2", [1, 3]),
        ("(genre:jazz OR genre:rock) -rating:4", [1, 3]),
        ("-(genre:jazz OR genre:rock)", [4]),
        ("(live)", [2]),
        ("NOW OR NEVER", [1, 3]),
        ("now or never", [3]),
        ('title:"NOW OR NEVER"', [3]),
        ("don't look - live", [4]),
    ],
)
def test_searching_the_history(library, search, ids):
    assert sorted(library.song_ids(search)) == ids


@pytest.mark.parametrize(
    ("search", "title", "before", "after"),
    [
        ("planet OR never", "Planet or Never?", [1, 2, 3], [1, 2, 3, 5]),
        ("rating: 5", "Rating: 5", [1], [1]),
        ("genre:jazz OR live", "Jazz or Live", [1, 2, 4], [1, 2, 4, 5]),
        ("Mood: Indigo", "Mood: Indigo", [], [5]),
    ],
)
def test_a_search_means_the_same_whatever_songs_there_are(plant, search, title, before, after):
    assert sorted(plant(1, 4, TAGS).song_ids(search)) == before
    assert sorted(plant(1, 5, [*TAGS, Tags(title, 100)]).song_ids(search)) == after


def test_the_best_match_comes_first(library):
    assert library.order.find(SongQuery("planet", best_first=True)) == [2, 1]


def test_a_live_playlist_keeps_up(library):
    playlist = Playlist.create(library, "Best", recipe=LiveRule("rating:4-5", "rating", descending=True, limit=2))
    assert playlist.song_ids == [1, 2]
    library.opinions.rate([1], 0)
    library.opinions.rate([4], 5)
    assert playlist.song_ids == [4, 2]
    undo_latest(library)
    assert playlist.song_ids == [2]
    with pytest.raises(InputError, match="live playlist"):
        playlist.add([3])
    with pytest.raises(InputError, match="takes a number"):
        playlist.set_recipe(LiveRule("rating:lots"))


def test_the_ready_ones(library):
    found = {name: Playlist.create(library, name, recipe=rule).song_ids for name, rule in READY_RULES.items()}
    assert found == {"Recently added": [], "Most played": [1, 2], "Forgotten favourites": [1]}
