from random import Random

from hypothesis import given
from hypothesis import strategies as st

from playlistgen.domain import COLUMN_FIELDS, Tags
from playlistgen.evaluation.libraries import fill

from support import planted
from support.music import tone, write

TITLE = COLUMN_FIELDS["title"]


def test_the_index_of_words_answers_as_the_sql_does(plant):
    random = Random(0)

    def name():
        return "".join(random.choices("aabbé  (/.", k=random.randint(1, 7))).strip()

    library = plant(1, 150, [Tags(name() or "a", 9, name(), name(), genre=name()) for _ in range(150)])
    finder = library.store.finder
    index = finder.word_index()

    @given(st.lists(st.text("abE", min_size=1, max_size=3), min_size=1, max_size=3))
    def check(words):
        from_index, from_sql = (dict(zip(*source.scored(" ".join(words)), strict=True)) for source in (index, finder))
        assert from_index == from_sql

    check()
    assert [index.scored(search) for search in ("a/b", '"a b"', "title:a", "a OR b")] == [None] * 4


def test_an_answer_in_a_hurry_says_when_it_is_out_of_date(plant):
    library = plant(1, 2, [Tags("b song", 9), Tags("c song", 9)])
    order = library.order
    order.prepare([TITLE], renew_words=True)
    library.store.songs.set_measures(1, 120, -20)
    assert order.find("song", TITLE, False, hurry=True) == ([1, 2], True)
    fill(library, planted.clusters(1, 1), planted.FACETS, [Tags("a song", 9)])
    assert order.find("song", TITLE, False, hurry=True) == ([1, 2], False)
    assert order.find("song", TITLE, False) == ([3, 1, 2], True)
    assert order.best_first("a song") == ([3], True)


def test_a_title_of_0_is_a_title(empty, tmp_path):
    for title in ("1", "0"):
        write(tmp_path / f"music/{title}.flac", tone(440, 0.1), title=title)
    empty.new_scan([tmp_path / "music"], 1).run(analyse=False)
    assert [song.title for song in empty.songs_by_id(empty.song_ids(order="title"))] == ["0", "1"]
