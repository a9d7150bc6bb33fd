import librosa
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from make_filter_banks import filter_banks
from playlistgen.audio.excerpts import RATE
from playlistgen.audio.features import descriptor, spectra
from playlistgen.audio.features.descriptor import band_flatness
from playlistgen.audio.features.facets import FACETS
from playlistgen.audio.features.rhythm import FASTEST_BPM, likeliest_lag
from playlistgen.domain import facet_slices

from support.music import calm, drums, tone

SIGNAL = calm(0, 4, RATE) + drums(0, 4, RATE)


def describe(middles, side=0):
    return descriptor.describe([np.stack([middle, 0 * middle + side]) for middle in middles])


def facet(name, samples, side=0):
    return describe([samples], side).vector[facet_slices(FACETS)[name]]


def test_the_stored_filter_banks_are_librosas():
    for name, bank in filter_banks().items():
        np.testing.assert_allclose(spectra.filter_bank(name), bank, atol=1e-7)


def test_further_excerpts_are_heard_only_where_the_beat_is_in_doubt():
    def tempo_and_asked(sound):
        further = iter([np.stack([sound, sound])])
        return descriptor.describe([np.stack([sound, sound])], further).tempo, next(further, None) is None

    noise = np.random.default_rng(0).normal(0, 1, 6 * RATE).astype(np.float32)
    outcomes = [tempo_and_asked(drums(0, 6, RATE, 120) + level * noise) for level in np.geomspace(0.01, 2, 40)]
    assert (outcomes[0], outcomes[-1]) == ((pytest.approx(120, abs=2), False), (None, False))
    assert any(asked for _, asked in outcomes)


def test_fast_paths_agree_with_librosa():
    power = np.abs(librosa.stft(SIGNAL, n_fft=spectra.FRAME, hop_length=spectra.HOP, center=False)) ** 2
    ours = spectra.spectrogram(SIGNAL) ** 2
    np.testing.assert_allclose(ours, power.T, rtol=2e-3, atol=1e-4)

    decibels = librosa.power_to_db(librosa.feature.melspectrogram(S=power, sr=RATE, n_mels=spectra.MEL_BANDS))
    np.testing.assert_allclose(spectra.mel_decibels(ours), decibels.T, atol=0.01)
    mfcc = librosa.feature.mfcc(S=decibels, n_mfcc=spectra.COEFFICIENTS)
    np.testing.assert_allclose(spectra.cepstra(spectra.mel_decibels(ours)), mfcc.T, atol=0.02)

    flatness = librosa.feature.spectral_flatness(S=power[279:512], power=1)[0]
    np.testing.assert_allclose(np.exp(band_flatness(ours)[:, -1]), flatness, rtol=0.01)

    long = np.abs(librosa.stft(SIGNAL, n_fft=spectra.PITCH_FRAME, hop_length=spectra.PITCH_FRAME // 2, center=False))
    chroma = librosa.feature.chroma_stft(S=long, sr=RATE, tuning=0, norm=1)
    np.testing.assert_allclose(spectra.chromagram(long.T), chroma.T, atol=1e-4)

    beats = drums(1, 12, RATE, bpm=108)
    assert describe([beats[: 6 * RATE]]).tempo == pytest.approx(librosa.feature.tempo(y=beats, sr=RATE)[0], rel=0.03)


@pytest.mark.parametrize("bpm", [75, 90, 120, 128, 140, 160])
def test_tempo_of_planted_beats(bpm):
    assert describe([drums(n, 6, RATE, bpm) for n in range(3)]).tempo == pytest.approx(bpm, abs=2)


def test_a_steady_tone_has_no_tempo_and_its_known_loudness():
    described = describe([tone(430.664, 6, RATE, level=0.1)])
    assert described.tempo is None
    assert described.loudness == pytest.approx(-23.01, abs=0.05)


def test_harmony_hears_the_chord_and_not_the_key():
    def chord(root, steps):
        return facet("Harmony", sum(tone(root * 2 ** (step / 12), 3, RATE, 0.2) for step in steps))[:18]

    major = chord(440, (0, 4, 7))
    assert np.linalg.norm(major - chord(587.33, (0, 4, 7))) < 0.2 * np.linalg.norm(major - chord(440, (0, 1, 2)))


def test_rhythm_peaks_at_the_rate_of_the_swell():
    noise = np.random.default_rng(0).normal(0, 0.1, 6 * RATE).astype(np.float32)
    peaks = [facet("Rhythm", noise * (1 + tone(hz, 6, RATE, 0.8)))[:72].reshape(8, 9)[4].argmax() for hz in (1.4, 7.2)]
    assert peaks == [2, 6]


@given(st.integers(0, 999), st.floats(-3.4, 0.5), st.sampled_from(["noise", "constant", "click", "square"]))
def test_any_sound_gives_finite_values_in_the_declared_layout(seed, loudness, shape):
    random = np.random.default_rng(seed)
    steps = np.arange(random.integers(2 * RATE, 3 * RATE))
    wave = {
        "noise": random.normal(size=len(steps)),
        "constant": steps >= 0,
        "click": steps == 999,
        "square": steps % 50 < 25,
    }
    vector = describe([(wave[shape] * 10**loudness).astype(np.float32)]).vector
    assert vector.shape == (sum(facet.size for facet in FACETS),)
    assert np.isfinite(vector).all()


def test_space_hears_the_width_and_punch_the_spikes():
    left, right = np.random.default_rng(0).normal(0, 0.1, (2, 4 * RATE)).astype(np.float32)
    narrow, some, wide = (facet("Space", left, share * right)[0] for share in (0, 0.3, 1))
    assert narrow < some < wide
    assert facet("Punch", tone(440, 4, RATE))[:2] == pytest.approx(np.log([2, 1.5]), abs=0.01)
    assert facet("Punch", left)[1] == pytest.approx(np.log(3), abs=0.05)


def test_a_strict_beat_has_more_pulse_than_the_same_strokes_at_random():
    strokes = np.split(drums(0, 6, RATE, bpm=120), 12)
    lengths = np.random.default_rng(0).integers(RATE // 8, RATE // 2, 12)
    ragged = np.concatenate([stroke[:length] for stroke, length in zip(strokes, lengths, strict=True)])
    assert (facet("Rhythm", np.concatenate(strokes))[72:76] > facet("Rhythm", ragged)[72:76] + 0.2).all()


@pytest.mark.parametrize("seed", range(5))
def test_notes_at_random_times_have_no_tempo(seed):
    random = np.random.default_rng(seed)
    sounds = []
    for _ in range(8):
        notes = [tone(random.uniform(200, 900), length, RATE) for length in random.uniform(0.1, 0.9, 16)]
        mono = np.concatenate([note * np.exp(-np.arange(len(note)) / 3000) for note in notes], dtype=np.float32)
        sounds.append(mono[: 5 * RATE])
    assert describe(sounds).tempo is None


@pytest.mark.parametrize("notes", [(220, 277.18, 329.63), (55, 82.41, 110), (130.81, 164.81, 196, 246.94)])
def test_a_held_chord_has_no_tempo(notes):
    assert describe([sum(tone(hertz, 6, RATE) for hertz in notes) / 4] * 3).tempo is None


def test_even_notes_whose_pace_wanders_have_no_tempo():
    random = np.random.default_rng(0)
    sounds = []
    for _ in range(8):
        lengths = 0.3 * np.exp(0.1 * np.sin(np.arange(30) / 2.5 + random.uniform(0, 6)) + random.normal(0, 0.05, 30))
        notes = [tone(random.uniform(200, 900), length, RATE) for length in lengths]
        mono = np.concatenate([note * np.exp(-np.arange(len(note)) / 3000) for note in notes], dtype=np.float32)
        sounds.append(mono[: 6 * RATE])
    assert describe(sounds).tempo is None


def test_the_choice_among_tempos_is_librosas():
    for repetition in np.random.default_rng(0).random((50, 130), np.float32) ** 8:
        rate = spectra.FRAMES_PER_SECOND
        (theirs,) = librosa.feature.tempo(tg=repetition[:, None], sr=rate, hop_length=1, max_tempo=FASTEST_BPM)
        assert 60 * rate / likeliest_lag(repetition) == pytest.approx(theirs)
