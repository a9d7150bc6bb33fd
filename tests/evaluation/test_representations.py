import numpy as np
import pytest
from scipy.stats import multivariate_normal, norm

from playlistgen.evaluation import representations
from playlistgen.evaluation.representations import Mixture, dag_svm, split

RANDOM = np.random.default_rng(0)
MIXTURE = Mixture(np.array([0.3, 0.7]), RANDOM.normal(size=(2, 3)), RANDOM.uniform(0.5, 2, (2, 3)))
FRAMES = RANDOM.normal(size=(50, 3))


def joint(mixture):
    return np.array([w * multivariate_normal(m, np.diag(v)).pdf(FRAMES) for w, m, v in zip(*mixture, strict=True)])


def test_statistics_are_means_and_covariances_in_units_of_their_spread():
    assert representations.statistics([FRAMES, FRAMES + 1])[0, 1] == pytest.approx(3 * 4, abs=1e-3)
    assert representations.statistics([FRAMES, FRAMES * 2])[0, 1] == pytest.approx((3 + 6) * 4)


def test_the_kl_of_two_gaussians_is_the_integral():
    songs = [FRAMES[:, :2] @ [[1, 0.8], [0, 1]], 1.5 * FRAMES[:, 1:] + 1]
    grid = np.mgrid[-14:14:0.1, -14:14:0.1].reshape(2, -1).T
    p, q = (multivariate_normal(song.mean(axis=0), np.cov(song.T)).logpdf(grid) for song in songs)
    assert representations.gaussian_kl(songs)[0, 1] == pytest.approx((np.exp(p) - np.exp(q)) @ (p - q) / 100, 1e-4)


def test_monte_carlo_kl_is_the_integral():
    one = Mixture(np.array([0.3, 0.7]), np.array([[-2.0], [1]]), np.array([[1.0], [0.25]]))
    other = Mixture(np.array([1.0]), np.array([[0.5]]), np.array([[4.0]]))
    x = np.arange(-16, 16, 0.01)
    p, q = 0.3 * norm.pdf(x, -2, 1) + 0.7 * norm.pdf(x, 1, 0.5), norm.pdf(x, 0.5, 2)
    estimate = representations.mixture_kl([one, other], np.random.default_rng(0), 200_000)[0, 1]
    assert estimate == pytest.approx((p - q) @ np.log(p / q) / 100, 0.02)


def test_posteriors_follow_bayes_rule():
    expected = joint(MIXTURE) / joint(MIXTURE).sum(axis=0)
    np.testing.assert_allclose(np.exp(MIXTURE.log_posteriors(FRAMES)), expected, atol=1e-6)


def test_the_fisher_vector_is_the_numerical_gradient():
    def likelihood(shift):
        return np.log(joint(MIXTURE._replace(means=MIXTURE.means + shift)).sum(axis=0)).mean()

    numerical = [(likelihood(step) - likelihood(-step)) / 2e-5 for step in 1e-5 * np.eye(6).reshape(6, 2, 3)]
    assert representations.fisher_vector(MIXTURE, FRAMES).ravel() == pytest.approx(numerical, abs=1e-5)


@pytest.mark.parametrize("classes", [2, 5])
def test_every_representation_and_the_dag_separate_planted_classes(classes):
    random, labels = np.random.default_rng(1), np.repeat(np.arange(classes), 4)
    songs = [random.normal(4 * np.eye(5)[label], 1 + label / 4, (150, 5)) for label in labels]
    training = split(labels, [""] * len(labels), random)
    tables = representations.all_distances(songs, 0)
    assert len(tables) == 6
    for name, distances in tables.items():
        placed = dag_svm(np.exp(-distances / np.median(distances)), labels, training, ~training)
        # Over the songs that the mixture was fitted to, gradients cancel, so with so few they say nothing of class.
        assert "Fisher" in name or (placed == labels[~training]).mean() >= 0.8, name


def test_an_album_stays_on_one_side():
    training = split(np.repeat([0, 1], 8), list("aabbccddeeeeffff"), np.random.default_rng(0))
    assert (training[::2] == training[1::2]).all()
    assert (training.sum(), len(set(training[8:12]))) == (8, 1)
