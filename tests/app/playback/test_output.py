"""What reaches the speakers: loudness, the device, and where playing resumes."""

from contextlib import closing

import numpy as np
import pytest
from mutagen.ogg import OggPage

from playlistgen.app.playback import tracks
from playlistgen.app.playback.jukebox import Jukebox

from support.music import tone, write
from support.speakers import Recording, wait_until


@pytest.fixture
def jukebox(speakers, empty):
    with closing(Jukebox(empty)) as jukebox:
        yield jukebox


def listed(library, path, analyse=False):
    library.new_scan([path], 1).run(analyse)
    return library.songs_at(path)[0]


def decibels(jukebox, song, sink="first"):
    """RMS of the output, against full scale."""
    with Recording(sink) as recording:
        jukebox.play_now(song)
        jukebox.wait()
        wait_until(lambda: jukebox.position > 0.5)
        jukebox.stop()
        jukebox.wait()
    levels = recording.levels()
    return 20 * np.log10(np.median(levels[levels > levels.max() / 3]) if levels.any() else 1e-9)


TONE = 20 * np.log10(0.3 / 2**0.5)


@pytest.mark.parametrize(("mode", "gain"), [("off", 0), ("track", -9), ("album", 3)])
def test_replaygain(jukebox, empty, tmp_path, mode, gain):
    song = listed(empty, write(tmp_path / "a.flac", tone(400, 3), rg_track_gain=-9.0, rg_album_gain=3.0))
    jukebox.set_output(levelling=mode)
    assert decibels(jukebox, song) == pytest.approx(TONE + gain, abs=0.5)


def test_a_boost_stops_short_of_clipping(empty, tmp_path):
    song = listed(empty, write(tmp_path / "a.flac", tone(400, 1), rg_track_gain=7.0, rg_track_peak=0.8))
    assert tracks.track_of(empty.store, song).gains == (1.9, 1.9)


def test_opus_gains_are_each_applied_once(jukebox, empty, tmp_path):
    path = write(tmp_path / "a.opus", tone(400, 3), r128_track_gain=-9.0, rg_track_gain=-4.0)
    with path.open("r+b") as file:
        head = OggPage(file)
        head.packets[0] = head.packets[0][:16] + (-6 * 256).to_bytes(2, "little", signed=True) + head.packets[0][18:]
        file.seek(0)
        file.write(head.write())
    song = listed(empty, path)
    assert decibels(jukebox, song) == pytest.approx(TONE - 6, abs=0.5)
    jukebox.set_output(levelling="track")
    assert decibels(jukebox, song) == pytest.approx(TONE - 6 - 9 + 5, abs=0.5)


def test_untagged_songs_are_levelled_by_their_sound(jukebox, empty, tmp_path):
    jukebox.set_output(levelling="album")
    for level in (0.08, 0.8):
        song = listed(empty, write(tmp_path / f"{level}.flac", tone(400, 3, level=level)), analyse=True)
        assert decibels(jukebox, song) == pytest.approx(-21.3, abs=0.7)


def test_the_chosen_device_plays_and_a_missing_one_gives_way(jukebox, empty, tmp_path):
    song = listed(empty, write(tmp_path / "a.flac", tone(400, 3)))
    jukebox.set_output(device="second")
    assert decibels(jukebox, song, "first") < -100
    assert decibels(jukebox, song, "second") == pytest.approx(TONE, abs=1)
    jukebox.set_output(device="unplugged")
    assert decibels(jukebox, song, "first") == pytest.approx(TONE, abs=1)


def test_only_a_long_file_resumes_where_it_was_left(jukebox, empty, tmp_path, monkeypatch):
    monkeypatch.setattr(tracks, "LONG_SECONDS", 70)
    samples = np.concatenate([tone(300, 30, 8000), tone(700, 50, 8000)])
    long, short = (listed(empty, write(tmp_path / f"{n}.flac", samples[: n * 8000], 8000)) for n in (80, 60))
    for song in (long, short):
        jukebox.play_now(song)
        jukebox.wait()
        jukebox.seek(35)
        wait_until(lambda: jukebox.position > 35.3)
    jukebox.stop()
    jukebox.wait()
    for song, start, pitch in ((long, 35, 700), (short, 0, 300)):
        with Recording() as recording:
            jukebox.play_now(song)
            jukebox.wait()
            wait_until(lambda start=start: start + 0.7 < jukebox.position < start + 20)
        assert recording.pitch == pytest.approx(pitch, abs=5)
