"""The converted model against the network as its paper gives it, in NumPy, from the makers' checkpoint."""

import librosa
import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from model_build import download_release, read_weights
from playlistgen.audio.excerpts import RATE
from playlistgen.audio.features.facets import TAGS
from playlistgen.audio.features.model_folder import BUILT_IN_MODEL
from playlistgen.audio.features.style import hear_style, style_of
from playlistgen.audio.features.tagger import Tagging, load_tagger, mel_patch
from playlistgen.domain.heard import HEARD_WORDS

from support.music import calm, drums


def network(weights, patch):
    """In float64, with TensorFlow's layout of (frames, bands, channels), and no step reordered."""

    def parameter(layer, number, name):
        return weights[f"{layer}_{number}/{name}" if number else f"{layer}/{name}"].astype(float)

    def normalise(values, number):
        gamma, beta, mean, variance = (
            parameter("batch_normalization", number, name)
            for name in ("gamma", "beta", "moving_mean", "moving_variance")
        )
        return gamma * (values - mean) / np.sqrt(variance + 1e-3) + beta

    def block(values, number):
        kernel = parameter("conv2d", number, "kernel")
        frames, bands = kernel.shape[:2]
        padded = np.pad(values[:, :, 0], [((frames - 1) // 2, frames // 2), (0, 0)])
        convolved = np.tensordot(sliding_window_view(padded, (frames, bands)), kernel[:, :, 0], 2)
        return normalise(np.maximum(convolved + parameter("conv2d", number, "bias"), 0), number + 1).max(axis=1)

    def dense(values, number):
        return values @ parameter("dense", number, "kernel") + parameter("dense", number, "bias")

    normalised = normalise(patch[:, :, None], 0)
    front = np.hstack([block(normalised, number) for number in range(5)])
    first = block(front[:, :, None], 5)
    second = block(first[:, :, None], 6) + first
    third = block(second[:, :, None], 7) + second
    features = np.hstack([front, first, second, third])
    pooled = np.stack([features.max(axis=0), features.mean(axis=0)], axis=1).ravel()
    embedding = normalise(np.maximum(dense(normalise(pooled, 9), 0), 0), 10)
    return embedding, dense(embedding, 1)


def test_the_converted_model_computes_the_makers_network(tmp_path):
    weights = read_weights(download_release(tmp_path))
    noise = np.random.default_rng(0).normal(0, 0.1, 3 * RATE).astype(np.float32)
    patches = [mel_patch(sound) for sound in (calm(0, 4, RATE), drums(0, 4, RATE), noise)]
    tagging = load_tagger(BUILT_IN_MODEL).run(patches)
    embeddings, logits = zip(*(network(weights, patch) for patch in patches), strict=True)
    np.testing.assert_allclose(tagging.embeddings, embeddings, atol=2e-3)
    np.testing.assert_allclose(tagging.logits, logits, atol=2e-3)
    assert np.abs(tagging.logits[0] - tagging.logits[1]).max() > 1


def test_the_patch_is_the_mel_spectrogram_that_the_model_was_trained_on():
    sound = drums(0, 4, RATE)[: 48_128 * RATE // 16_000 + 2]
    resampled = librosa.resample(sound, orig_sr=RATE, target_sr=16_000)
    mel = librosa.feature.melspectrogram(y=resampled, sr=16_000, n_fft=512, hop_length=256, n_mels=96, center=False)
    np.testing.assert_allclose(mel_patch(sound), np.log10(10_000 * mel.T + 1), atol=0.02)


@pytest.mark.parametrize(
    ("logits", "wanted", "unwanted"),
    [
        ({"jazz": 1}, "sounds:jazz", "sounds:classical"),
        ({"jazz": 0, "instrumental": -0.5}, "sounds:classical", "sounds:jazz"),
        ({"blues": 0, "country": -1}, "sounds:blues", "sounds:country"),
        ({"female vocalists": 0}, "voice:female", "voice:none"),
        ({"instrumental": 0}, "voice:none", "voice:male"),
        ({"mellow": 0, "acoustic": 0, "beautiful": 0}, "mood:calm", "mood:energetic"),
    ],
)
def test_words_follow_the_tags(logits, wanted, unwanted):
    style = style_of(Tagging(np.zeros((1, 200)), np.array([[logits.get(tag, -5.0) for tag in TAGS]])))
    assert wanted in style.words
    assert unwanted not in style.words


@pytest.mark.parametrize("sung", [None, *range(5)])
def test_singing_in_any_excerpt_counts_and_only_instrumentals_are_heard_through(sung):
    class Listening:
        patches = 0

        def run(self, patches):
            self.patches += len(patches)
            tags = ["female vocalists" if patch.max() > 0 else "instrumental" for patch in patches]
            return Tagging(
                np.zeros((len(tags), 200)), np.array([[0 if t == own else -5 for t in TAGS] for own in tags])
            )

    silence, song = np.zeros((2, 3 * RATE), np.float32), np.tile(calm(0, 3, RATE), (2, 1))
    sounds = [song if number == sung else silence for number in range(5)]
    style = hear_style(Listening(), sounds[:3], sounds[3:])
    assert ("voice:none" in style.words) == (sung is None)
    hear_style(tagger := Listening(), [song] * 3, [song] * 2)
    assert tagger.patches == 3


def test_every_word_can_be_given_and_the_moods_agree_with_the_energy():
    random = np.random.default_rng(0)
    styles = [style_of(Tagging(np.zeros((1, 200)), random.normal(-4, 2, (1, 50)))) for _ in range(1000)]
    assert {word for style in styles for word in style.words if not word.startswith("feel:")} == set(HEARD_WORDS)
    assert max(style.energy for style in styles if "mood:calm" in style.words) == 30
    assert min(style.energy for style in styles if "mood:energetic" in style.words) == 70
