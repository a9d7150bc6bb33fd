import librosa
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playlistgen.audio import spectra
from playlistgen.audio.decode import RATE
from playlistgen.audio.descriptor import band_flatness, describe
from playlistgen.audio.facets import FACETS

from support.music import calm, drums, tone

SIGNAL = calm(0, 4, RATE) + drums(0, 4, RATE)


def facet(name, samples):
    pieces = np.split(describe([samples]).vector, np.cumsum([f.size for f in FACETS]))
    return pieces[[f.name for f in FACETS].index(name)]


def test_fast_paths_agree_with_librosa():
    power = np.abs(librosa.stft(SIGNAL, n_fft=spectra.FRAME, hop_length=spectra.HOP, center=False)) ** 2
    ours = spectra.power_spectrogram(SIGNAL)
    np.testing.assert_allclose(ours, power.T, rtol=2e-3, atol=1e-4)

    decibels = librosa.power_to_db(librosa.feature.melspectrogram(S=power, sr=RATE, n_mels=spectra.MEL_BANDS))
    np.testing.assert_allclose(spectra.mel_decibels(ours), decibels.T, atol=0.01)
    mfcc = librosa.feature.mfcc(S=decibels, n_mfcc=spectra.COEFFICIENTS)
    np.testing.assert_allclose(spectra.cepstra(spectra.mel_decibels(ours)), mfcc.T, atol=0.02)

    flatness = librosa.feature.spectral_flatness(S=power[279:512], power=1)[0]
    np.testing.assert_allclose(np.exp(band_flatness(ours)[:, -1]), flatness, rtol=0.01)

    long = np.abs(librosa.stft(SIGNAL, n_fft=spectra.PITCH_FRAME, hop_length=spectra.PITCH_FRAME // 2, center=False))
    chroma = librosa.feature.chroma_stft(S=long, sr=RATE, tuning=0, norm=1)
    np.testing.assert_allclose(spectra.chromagram(SIGNAL), chroma.T, atol=1e-4)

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
        return facet("Harmony", sum(tone(root * 2 ** (step / 12), 3, RATE, 0.2) for step in steps))

    major = chord(440, (0, 4, 7))
    assert np.linalg.norm(major - chord(587.33, (0, 4, 7))) < 0.2 * np.linalg.norm(major - chord(440, (0, 1, 2)))


def test_rhythm_peaks_at_the_rate_of_the_swell():
    noise = np.random.default_rng(0).normal(0, 0.1, 6 * RATE).astype(np.float32)
    peaks = [facet("Rhythm", noise * (1 + tone(hz, 6, RATE, 0.8))).reshape(8, 9)[4].argmax() for hz in (1.4, 7.2)]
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
