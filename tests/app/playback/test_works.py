from contextlib import closing

import pytest

from playlistgen import Station
from playlistgen.app.playback.lineup import WHOLE_WORKS
from playlistgen.domain import Tags

from support.listener import Listener


@pytest.fixture
def listener(plant):
    tags = [Tags(f"s{n}", 200, album="Works", track=n + 1, work=f"w{n // 3}", movement=str(n % 3)) for n in range(18)]
    library = plant(2, 9, tags)
    library.set_preference(WHOLE_WORKS, True)
    listener = Listener(library)
    with closing(listener.jukebox):
        yield listener


@pytest.mark.parametrize("shuffled", [False, True])
def test_movements_play_together(listener, shuffled):
    if shuffled:
        listener.set_order(shuffle=True)
        listener.play_list("All", listener.library.song_ids())
    else:
        listener.play_station(Station.my_mix(listener.library))
    heard = []
    for _ in range(9):
        heard.append(listener.state.song)
        listener.hear()
    assert [song.movement for song in heard] == ["0", "1", "2"] * 3
    assert [len({song.work for song in heard[at : at + 3]}) for at in (0, 3, 6)] == [1, 1, 1]
