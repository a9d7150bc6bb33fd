from contextlib import suppress
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playlistgen import Library
from playlistgen.app.library import song_order
from playlistgen.app.library.browsing import list_albums
from playlistgen.app.library.corrections import correct_tags
from playlistgen.app.library.song_order import SongQuery
from playlistgen.domain import COLUMN_FIELDS, Tags
from playlistgen.evaluation.libraries import fill

from support import planted
from support.music import tone, write

TITLE = COLUMN_FIELDS["title"]


def test_the_trigrams_lose_no_match_through_any_change(plant):
    random = Random(0)

    def name():
        return "".join(random.choices('aabbé  (/."', k=random.randint(1, 9))).strip()

    library = plant(1, 150, [Tags(name() or "a", 9, name(), name(), genre=name()) for _ in range(150)])
    for song_id in range(1, 30):
        correct_tags(library, [song_id], {"artist": name()})
    library.store.recordings.forget(range(20, 40))
    finder, everything = library.store.finder, np.arange(151)
    term = st.builds(
        str.__add__, st.sampled_from(["", "", "artist:", "-genre:", "OR "]), st.text('abE /."', min_size=1, max_size=6)
    )

    @given(st.lists(term, min_size=1, max_size=3).map(" ".join))
    @settings(max_examples=300)
    def check(search):
        assert sorted(finder.matching(search)) == sorted(finder.matching(search, everything))

    check()


def test_the_last_finished_order_serves_a_view_and_what_matches_is_always_up_to_date(plant):
    library = plant(1, 2, [Tags("b song", 9), Tags("c song", 9)])
    query = SongQuery("song", TITLE)
    library.index.refresh()
    library.store.songs.set_measures(1, 120, -20)
    assert (library.order.find(query, settled=False), library.index.stale()) == ([1, 2], [])
    fill(library, planted.clusters(1, 1), planted.FACETS, [Tags("a song", 9)])
    assert library.order.find(query, settled=False) == [1, 2, 3]
    assert library.order.find(query) == [3, 1, 2]
    assert library.order.find(SongQuery("a song", best_first=True)) == [3]


def test_the_index_can_be_deleted_and_another_process_or_a_rollback_never_leaves_it_wrong(plant):
    library = plant(1, 3, [Tags(title, 9, album=title) for title in "bca"])

    def titles(of):
        return [album.title for album in list_albums(of)], of.song_ids(order="title")

    assert titles(library) == (["a", "b", "c"], [3, 1, 2])
    with suppress(ZeroDivisionError), library.batch():
        correct_tags(library, [3], {"album": "x", "title": "x"})
        assert titles(library) == (["b", "c", "x"], [1, 2, 3])
        raise ZeroDivisionError
    with Library(library.data_folder) as other:
        correct_tags(other, [1], {"album": "z", "title": "z"})
        assert titles(library) == titles(other) == (["a", "c", "z"], [3, 2, 1])
    library.store.rows("DELETE FROM listings")
    with Library(library.data_folder) as other:
        assert titles(other) == titles(library)


@pytest.mark.parametrize("best_first", [False, True])
def test_a_wide_search_begins_as_it_ends(plant, monkeypatch, best_first):
    for name, value in {"_FIRST_TRIED": 20, "_SCREENFUL": 5, "_MOST_RANKED": 30}.items():
        monkeypatch.setattr(song_order, name, value)
    library = plant(
        1, 100, [Tags("love" if n == 77 else f"{n} {'lovely' * (n % 2)}", 9, f"artist {n}") for n in range(100)]
    )
    query = SongQuery("love", best_first=best_first)
    beginning, whole = library.order.beginning(query), library.order.find(query)
    assert (len(beginning), len(whole), whole[0] == 78) == (10 + best_first, 50, best_first)
    assert whole[: len(beginning)] == beginning


def test_a_title_of_0_is_a_title(empty, tmp_path):
    for title in ("1", "0"):
        write(tmp_path / f"music/{title}.flac", tone(440, 0.1), title=title)
    empty.new_scan([tmp_path / "music"], 1).run(analyse=False)
    assert [song.title for song in empty.songs_by_id(empty.song_ids(order="title"))] == ["0", "1"]
