import tracemalloc

import numpy as np
import pytest

from playlistgen.audio import excerpts as excerpting
from playlistgen.audio import samples as decoding
from playlistgen.audio.container import fingerprint
from playlistgen.audio.excerpts import EXCERPT_SECONDS, EXCERPTS, RATE
from playlistgen.domain import AudioError, UnanalysableError

from support.music import calm, drums, retag, tone, write


def read_excerpts(path, **stretch):
    return [excerpt.sound[0] for excerpt in excerpting.read_excerpts(path, **stretch)]


def pitch(samples):
    return np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples)


def staircase(seconds, rate=8000):
    """The pitch tells the time: 300 Hz, and 10 more for each second."""
    return np.concatenate([tone(300 + 10 * second, 1, rate) for second in range(seconds)])


@pytest.mark.parametrize("suffix", [".flac", ".mp3", ".ogg", ".m4a", ".wav"])
def test_excerpts_are_spread_over_the_song(tmp_path, suffix):
    excerpts = read_excerpts(write(tmp_path / f"a{suffix}", staircase(166), 8000), count=8)
    starts = [(pitch(excerpt[: RATE // 2]) - 300) / 10 for excerpt in excerpts]
    assert starts == pytest.approx([30, 90, 130, 70, 150, 10, 50, 110], abs=1)


def test_a_stretch_of_a_file_is_read_alone(tmp_path):
    (excerpt,) = read_excerpts(write(tmp_path / "a.flac", staircase(30), 8000), start=20, end=24)
    assert (pitch(excerpt[: RATE // 2]), len(excerpt) / RATE) == pytest.approx((500, 4), rel=0.05)


def test_memory_does_not_grow_with_length(tmp_path):
    peaks = []
    for minutes in (2, 40):
        path = write(tmp_path / f"{minutes}.wav", np.tile(calm(0, 60, 8000), minutes), 8000)
        tracemalloc.start()
        excerpts = read_excerpts(path)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert sum(map(len, excerpts)) <= EXCERPTS * EXCERPT_SECONDS * RATE
    assert peaks[1] < 1.2 * peaks[0]


@pytest.mark.parametrize(("rate", "codec"), [(8000, "pcm_u8"), (96_000, "pcm_s24le"), (192_000, "pcm_f32le")])
def test_rates_and_depths(tmp_path, rate, codec):
    (excerpt,) = read_excerpts(write(tmp_path / "a.wav", tone(440, 3, rate), rate, codec=codec))
    assert (pitch(excerpt), excerpt.std()) == pytest.approx((440, 0.212), rel=0.03)


@pytest.mark.parametrize(("layout", "channels"), [("5.1", 6), ("7.1", 8)])
def test_surround_with_sound_in_the_centre_only(tmp_path, layout, channels):
    samples = np.zeros((channels, 3 * 44_100), np.float32)
    samples[2] = tone(440, 3)
    (excerpt,) = read_excerpts(write(tmp_path / "a.flac", samples, layout=layout))
    assert pitch(excerpt) == pytest.approx(440, abs=2)


def test_excerpts_avoid_the_silence_before_a_hidden_track(tmp_path):
    samples = np.concatenate([calm(0, 40, 8000), np.zeros(300 * 8000, np.float32), calm(1, 30, 8000)])
    excerpts = read_excerpts(write(tmp_path / "a.flac", samples, 8000))
    assert len(excerpts) == EXCERPTS
    assert min(excerpt.std() for excerpt in excerpts) > 0.05


@pytest.mark.parametrize(("samples", "reason"), [(np.zeros(200_000, np.float32), "silent"), (tone(440, 0.1), "short")])
def test_unanalysable(tmp_path, samples, reason):
    with pytest.raises(UnanalysableError, match=reason):
        read_excerpts(write(tmp_path / "a.flac", samples))


def test_the_second_decoder_reads_what_ffmpeg_refuses(tmp_path, monkeypatch):
    def refuse(path, playing):
        raise AudioError("refused")

    monkeypatch.setattr(decoding, "open_container", refuse)
    (excerpt,) = read_excerpts(write(tmp_path / "a.ogg", tone(440, 3)))
    assert pitch(excerpt) == pytest.approx(440, abs=2)


@pytest.mark.parametrize("suffix", [".mp3", ".flac", ".ogg", ".opus", ".m4a", ".wav", ".aiff", ".wma", ".wv"])
def test_fingerprints_follow_the_audio_and_not_the_tags(tmp_path, suffix):
    path = write(tmp_path / f"a{suffix}", drums(0))
    before = fingerprint(path)
    retag(path, title="A much longer title " * 500, artist="Someone")
    assert fingerprint(path) == before != fingerprint(write(tmp_path / f"b{suffix}", drums(1)))


def test_the_side_is_what_left_and_right_do_not_share(tmp_path):
    both, apart = tone(440, 3), tone(1000, 3)
    ((_, sound),) = excerpting.read_excerpts(write(tmp_path / "a.flac", [both + apart, both - apart], layout="stereo"))
    assert list(map(pitch, sound)) == pytest.approx([440, 1000], abs=2)
