import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from playlistgen.domain import InputError, Tags

TAGS = [
    Tags("Jóga", 305, artist="Björk", album="Homogenic", genre="Electronic", year=1997),
    Tags("So What", 562, artist="Miles Davis", album="Kind of Blue", genre="Jazz", year=1959),
    Tags("Naima", 261, artist="John Coltrane", genre="Jazz; Hard Bop", year=1960, composer="Coltrane"),
    Tags("100% <b>Straße</b>; DROP", 100, artist="AC/DC"),
    Tags("Live: 1999", 100, artist="MØ"),
]


@pytest.fixture
def library(plant):
    library = plant(1, 5, TAGS)
    library.store.songs.set_measures(2, 136.4, -20)
    return library


@pytest.mark.parametrize(
    ("search", "ids"),
    [
        ("BJORK joga", [1]),
        ("Björk - Jóga", [1]),
        ("strasse", [4]),
        ("artist:mo", [5]),
        ("%", [4]),
        ("_", []),
        ("'; drop", []),
        ("ac/dc", [4]),
        ("live: 1999", [5]),
        ("genre:jazz", [2, 3]),
        ("Genre: Jazz year:1960-1969", [3]),
        ("year:1969–1959", [2, 3]),
        ("year:1990-", [1]),
        ("year:-1959", [2]),
        ("bpm:130-136", [2]),
        ('album:"kind of"', [2]),
        ("“of kind”", []),
        ("composer:coltrane", [3]),
        ("-genre:jazz", [1, 4, 5]),
        ("-year:1959", [1, 3, 4, 5]),
        ('folder:"no files"', [1, 2, 3, 4, 5]),
        ("artist:", [1, 2, 3, 4, 5]),
    ],
)
def test_searches(library, search, ids):
    assert sorted(library.song_ids(search)) == ids


@pytest.mark.parametrize(("search", "cause"), [("year:sixties", "1960-1969"), ("a" * 1001, "at most 1,000")])
def test_a_bad_search_names_the_cause(library, search, cause):
    with pytest.raises(InputError, match=cause):
        library.songs(search)


def test_empty_values_sort_last_both_ways(library):
    assert library.song_ids(order="year")[:3] == [2, 3, 1]
    assert library.song_ids(order="year", descending=True)[:3] == [1, 3, 2]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=200)
@given(
    st.lists(
        st.sampled_from(["year:", "bpm:", "genre:", '"', "-", " ", "19", "a", "\0", "\udce9"]) | st.text(max_size=3)
    )
)
def test_any_search_is_answered_or_explained(library, pieces):
    try:
        found = library.song_ids("".join(pieces))
    except InputError:
        assert any(field in "".join(pieces).lower() for field in ("year:", "bpm:"))
    else:
        assert set(found) <= {1, 2, 3, 4, 5}
