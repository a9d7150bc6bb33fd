"""What is done to the samples on their way to libVLC."""

from contextlib import closing

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playlistgen.audio.playback.equaliser import BANDS, PRESETS, Equaliser
from playlistgen.audio.playback.mixer import Limiter, Mixer
from playlistgen.audio.playback.player import Follower, Hearing, Output, Track
from playlistgen.audio.playback.voices import Voices

from support.music import RATE, tone, write
from support.speakers import wait_until


def stereo(samples):
    return np.stack([samples, samples], axis=1)


def level(samples, hertz, at, rate=RATE):
    """Of one pitch, over a tenth of a second."""
    part = samples[round((at - 0.05) * rate) :][: rate // 10]
    return 2 * abs(np.mean(part * np.exp(2j * np.pi * hertz * np.arange(len(part)) / rate)))


@pytest.fixture(scope="module")
def voices():
    with closing(Voices(lambda: None)) as voices:
        yield voices


def mixed(voices, first, followers=(), output=None, silent_by=None):
    """The left channel of everything, and the mixer."""
    voices.begin(first)
    voices.line_up(followers, None)
    wait_until(lambda: voices.current.source.end)
    mixer = Mixer(voices.current, output or Output(), fade_in=False)
    mixer.silent_by = silent_by
    for voice in voices.current.and_followers():
        voice.source.convert_to(mixer.rate)
        voice.source.want(0, 100)
        wait_until(lambda voice=voice: voice.source.end)
    return np.concatenate([*(mixer.mix(0.5) for _ in range(60)), mixer.pad(0.1)])[:, 0], mixer


@pytest.mark.parametrize("rate", [RATE, 48_000])
def test_a_crossfade_keeps_the_power_and_counts_both_songs_whole(voices, tmp_path, rate):
    first = Hearing(Track(write(tmp_path / "a.flac", tone(400, 6)), seconds=6))
    second = Hearing(Track(write(tmp_path / "b.flac", tone(900, 7, rate), rate), seconds=7))
    samples, mixer = mixed(voices, first, [Follower(second, crossfade=12)])  # a third of the shorter is the most
    assert len(np.trim_zeros(samples)) / RATE == pytest.approx(11, abs=0.001)
    levels = np.array([[level(samples, hertz, at) for hertz in (400, 900)] for at in (3.9, 4.5, 5, 5.5, 6.1)]) / 0.3
    assert levels[:, 0] == pytest.approx([1, 0.92, 0.71, 0.38, 0], abs=0.02)
    assert (levels**2).sum(axis=1) == pytest.approx(1, abs=0.02)
    assert [mixer.timeline.count(at, True) for at in (4.9, 5.1, 12)] == [[], [first], [second]]
    assert (first.heard, second.heard) == pytest.approx((6, 7), abs=0.001)


def test_levelling_changes_on_the_sample_and_a_boost_never_clips(voices, tmp_path):
    path = write(tmp_path / "a.flac", tone(400, 1, level=0.8))
    cut, boosted = (Hearing(Track(path, gains=(gain, 0))) for gain in (-6.02, 8))
    samples, _ = mixed(voices, cut, [Follower(boosted)], Output(levelling="track"))
    assert np.abs(samples[: RATE - 500]).max() == pytest.approx(0.4, abs=0.001)
    assert np.abs(samples).max() <= 1
    assert level(samples, 400, 1.5) == pytest.approx(1, abs=0.01)
    assert level(samples, 1200, 1.5) < 0.002  # clipping would add this overtone


@pytest.mark.parametrize("at_its_end", [True, False])
def test_the_slow_fade_reaches_silence_when_it_should(voices, tmp_path, at_its_end):
    hearing = Hearing(Track(write(tmp_path / "a.flac", tone(400, 10 if at_its_end else 12))))
    samples, _ = mixed(voices, hearing, silent_by=hearing if at_its_end else 10.0)
    assert [level(samples, 400, at) / 0.3 for at in (1, 6, 9.95)] == pytest.approx([1, 0.25, 0], abs=0.07)


@given(st.integers(0, 999), st.floats(0.01, 8), st.lists(st.integers(0, 8000), max_size=5))
def test_the_limiter_stays_in_range_smoothly_and_leaves_alone_what_fits(seed, peak, cuts):
    sound = stereo(np.random.default_rng(seed).uniform(0.2, 1, 8000).astype(np.float32) ** 4 * np.float32(peak))
    limiter = Limiter(8000)
    result = np.concatenate([limiter.process(block) for block in np.split(sound, sorted(cuts))])
    gains = result[:, 0] / sound[: len(result), 0]
    assert len(result) >= 8000 - 80
    assert result.max() <= 1
    assert np.abs(np.diff(gains)).max() < 1 / 40
    assert peak > 1 or np.array_equal(result, sound[: len(result)])


@pytest.mark.parametrize("curve", [*PRESETS.values(), (0, 0, 0, 0, -12, 12, 0, 0, 0, 0)])
def test_the_equaliser_gives_each_band_its_gain_in_blocks_of_any_size(curve):
    click = stereo(np.eye(1, RATE, 100, dtype=np.float32)[0])
    equaliser = Equaliser(curve, RATE)
    response = np.concatenate([equaliser.process(block) for block in np.split(click, [0, 103, 150, 40_000])])
    decibels = 20 * np.log10(np.abs(np.fft.rfft(response[:, 1]))[list(BANDS)])
    assert decibels == pytest.approx(np.array(curve) - max(0, *curve), abs=0.5)
    assert np.abs(response[:100]).max() < 1e-6
