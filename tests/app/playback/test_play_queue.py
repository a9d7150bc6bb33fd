from dataclasses import replace
from pathlib import Path
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from playlistgen.app.playback.play_queue import LineupEntry, Origin, PlayQueue, Repeat
from playlistgen.domain import Song, Status


def ahead(queue, count=10):
    return [song_id for _, song_id in queue.list_ahead(count)]


def entry(song_id, origin, cursor):
    return LineupEntry(Song(song_id, Path("a"), "", "", "", 1, Status.READY), origin, cursor)


def test_a_list_starts_at_the_chosen_song_and_wraps_only_on_repeat():
    queue = PlayQueue()
    queue.start_list("List", [10, 11, 12, 13], 2)
    assert ahead(queue) == [12, 13]
    queue.set_order(None, Repeat.ALL, None)
    assert ahead(queue) == [12, 13, 10, 11]


def test_queued_songs_let_an_album_finish_unless_they_are_to_play_next():
    for is_album, first in ((True, 1), (False, 3)):
        queue = PlayQueue()
        queue.start_list("List", [10, 11], 0, is_album)
        queue.take(entry(10, Origin.LIST, 0))
        queue.add([1, 2])
        queue.add([3], 0)
        assert (queue.by_hand, queue.coming_first) == ([3, 1, 2], first)
        queue.take(entry(3, Origin.QUEUE, 0))
        assert queue.coming_first == first - 1
        queue.take(entry(11, Origin.LIST, 1))
        assert queue.coming_first == 2


@given(st.integers(1, 12), st.integers(0, 11), st.integers(0, 1000))
def test_shuffling_keeps_the_playing_song_and_plays_every_other_once(size, first, seed):
    queue, first = PlayQueue(random=Random(seed)), first % size
    queue.start_list("List", range(size), first)
    queue.take(entry(first, Origin.LIST, first))
    queue.set_shuffle(True)
    assert sorted([first, *ahead(queue, size)]) == list(range(size))
    queue.set_shuffle(False)
    assert ahead(queue, size) == list(range(first + 1, size))


@given(st.integers(7, 12), st.integers(0, 1000))
def test_each_round_of_a_shuffle_on_repeat_has_its_own_order_which_is_shown_ahead(size, seed):
    queue = PlayQueue(shuffle=True, repeat=Repeat.ALL, random=Random(seed), works_among=lambda _: [[2, 3]])
    queue.start_list("List", range(size), None)
    heard = []
    for _ in range(4 * size):
        (cursor, song_id), (_, foretold) = queue.list_ahead(2)
        queue.take(entry(song_id, Origin.LIST, cursor))
        heard.append(song_id)
        assert song_id != foretold == ahead(queue)[0]
        assert song_id != 2 or foretold == 3
    rounds = [tuple(heard[at : at + size]) for at in range(0, len(heard), size)]
    assert all(sorted(each) == list(range(size)) for each in rounds)
    assert len(set(rounds)) > 2
    restarted = replace(queue, playing_list=replace(queue.playing_list, later_orders={}))
    assert ahead(restarted, size) == ahead(queue, size)
    queue.set_order(None, Repeat.OFF, None)
    assert ahead(queue) == []


def test_a_song_queued_twice_is_taken_from_its_own_place():
    queue = PlayQueue(by_hand=[5, 6, 5, 7])
    queue.take(entry(5, Origin.QUEUE, 2))
    assert queue.by_hand == [5, 6, 7]
    queue.take(entry(7, Origin.QUEUE, 0))  # the queue has changed since this was lined up
    assert queue.by_hand == [5, 6]


def test_a_stations_pick_ends_the_list_and_its_last_songs_lead_in():
    queue = PlayQueue()
    queue.start_list("List", range(7), 0)
    for number in range(7):
        queue.take(entry(number, Origin.LIST, number))
    queue.take(entry(9, Origin.STATION, -1))
    assert (queue.playing_list, queue.lead_in) == (None, [2, 3, 4, 5, 6])


@given(st.sets(st.integers(-2, 9)), st.integers(0, 8))
def test_rearranging_moves_songs_together_and_keeps_all_orders(places, before):
    queue = PlayQueue(by_hand=list(range(8)))
    queue.rearrange(places, before)
    moved = [place for place in range(8) if place in places]
    others = [place for place in range(8) if place not in places]
    assert queue.by_hand == [n for n in others if n < before] + moved + [n for n in others if n >= before]
