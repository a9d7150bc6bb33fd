"""The rules with the real player. test_rules.py has the rest, with a fake one."""

import os
import shutil
from contextlib import closing

import pytest

from playlistgen import Station
from playlistgen.app.playback.jukebox import Jukebox

from support.listener import listen_counts
from support.music import drums, write
from support.speakers import wait_until


@pytest.fixture
def notices():
    return []


@pytest.fixture
def jukebox(two_kinds, notices):
    with closing(Jukebox(two_kinds, on_notice=notices.append)) as jukebox:
        yield jukebox


@pytest.fixture(scope="module")
def long_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("long")
    for number in range(4):
        write(folder / f"long {number}.wav", drums(number, 60, 8000), 8000)
    return folder


@pytest.fixture
def long(two_kinds, long_files):
    """Ids of songs that do not end while a test looks away."""
    two_kinds.new_scan([long_files]).run(analyse=False)
    return two_kinds.song_ids("title:long")


@pytest.fixture
def lessons(two_kinds, jukebox):
    def lessons(station=None):
        jukebox.wait()
        history = (station or Station.my_mix(two_kinds)).history()
        return [(entry.listen.ending, entry.label) for entry in reversed(history) if entry.listen.ending]

    return lessons


def hear(jukebox, song_id=None):
    jukebox.wait()
    wait_until(
        lambda: (playing := jukebox.current) and song_id in (None, playing.song.id) and playing.hearing.heard > 0
    )


def test_a_full_play_and_a_skip(speakers, jukebox, two_kinds, long, lessons):
    short = two_kinds.find_song("calm 0").id
    jukebox.play_list("Two", [short, *long], 0)
    hear(jukebox, long[0])
    jukebox.skip()
    assert lessons() == [("finished", "played"), ("next", "skipped")]
    assert jukebox.state.song.id == long[1]
    assert listen_counts(two_kinds, [short, long[0]]) == {short: (1, 0), long[0]: (0, 1)}


def test_broken_truncated_and_missing_files_teach_nothing_and_are_passed(
    speakers, jukebox, two_kinds, tmp_path, long, lessons
):
    paths = [write(tmp_path / "bad" / f"{name}.flac", drums(len(name), 20)) for name in ("broken", "cut", "missing")]
    two_kinds.new_scan([tmp_path / "bad"]).run(analyse=False)
    ids = [two_kinds.find_song(str(path)).id for path in paths]
    paths[0].write_bytes(bytes(range(256)) * 99)
    os.truncate(paths[1], paths[1].stat().st_size // 15)
    shutil.move(paths[2], tmp_path)
    jukebox.play_list("Bad", [*ids, long[0]], 0)
    hear(jukebox, long[0])
    assert lessons() == [("failed", None), ("finished", None), ("failed", None)]
    assert [song.status for song in two_kinds.songs_by_id(ids)] == ["failed", "pending", "offline"]
    assert "unplayable" in two_kinds.song(ids[0]).reason
