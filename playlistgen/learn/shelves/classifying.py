"""For each song, the probability of each node of a hierarchy, supposing that it belongs on one of them."""

from typing import NamedTuple

import numpy as np

from playlistgen.domain import Floats, Ints, Mask
from playlistgen.learn.similarity.metric import Metric

# As shelves fill, their examples show finer borders, and more of them are corrections that lie on those borders.
_SHELF_SIZES, _GAMMAS, _RIDGES = (5, 15), (0.5, 1.1), (0.03, 0.18)
_FEW = 3
_REFUSED, _REFUSED_RIDGE = -0.2, 0.1
_BACKGROUND_RIDGE = 10.0
_CENTRING = 0.5
_USUAL_SHARPNESS = 10.0
_SHARPNESSES = _USUAL_SHARPNESS * np.geomspace(0.3, 4, 24)
_TRUST_IN_USUAL = 4.0
# Songs × support vectors. Past this, a large library is judged by fewer support vectors that stand for them all.
_MOST_KERNEL_VALUES = 12_000_000
_FEWEST_SUPPORTS = 120


class ShelfExamples(NamedTuple):
    """Rows of a metric."""

    filed: Ints
    nodes: Ints  # of each filed song
    groups: Ints  # the filed songs of one group are held out together
    rejected: Ints
    refusals: Mask  # (rejected, nodes)
    background: Ints  # unfiled songs, which count faintly against every node, so that no shelf claims everything


class HeldOut(NamedTuple):
    """Probabilities for filed songs, each from a model that had not seen it."""

    probabilities: Floats  # (songs, nodes)
    nodes: Ints


def _softmax(values: Floats) -> Floats:
    odds = np.exp(values - values.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True), np.float32)


def _held_out(targets: Floats, inverse: Floats, coefficients: Floats, groups: Ints) -> Floats:
    """The decision values of the first support vectors, each from the model that lacks its group."""
    values = targets[: len(groups)].astype(np.float32)
    names, sizes = np.unique(groups, return_counts=True)
    alone = np.flatnonzero(np.isin(groups, names[sizes == 1]))
    values[alone] -= coefficients[alone] / inverse[alone, alone, None]
    for group in names[sizes > 1]:
        out = np.flatnonzero(groups == group)
        values[out] -= np.linalg.solve(inverse[np.ix_(out, out)], coefficients[out])
    return values


class CalibratedSvm:
    """One least-squares RBF SVM for each node against the rest, and a softmax fitted to held-out decision values.

    Least squares (Suykens and Vandewalle, 1999), because one matrix inverse then trains every node and gives
    every held-out value exactly, however small a shelf is. Two songs with the same code in `artists` are more alike
    by `kinship`.
    """

    def __init__(self, metric: Metric, examples: ShelfExamples, artists: Ints, kinship: float) -> None:
        filed, nodes, groups, rejected, refusals, background = examples
        self._metric = metric
        self._artists = artists
        self._node_count = refusals.shape[1]
        sizes = np.bincount(nodes, minlength=self._node_count)
        self.used = np.flatnonzero(sizes)
        # A full shelf has some song near everything, and would otherwise draw the songs of the small ones.
        usual = max(np.quantile(sizes[self.used], 0.5, method="lower"), _FEW)
        heights = np.sqrt(usual / sizes[self.used].clip(_FEW)).clip(max=1.5)
        targets = heights * np.vstack(
            [
                nodes[:, None] == self.used,
                _REFUSED * refusals[:, self.used],
                np.zeros((len(background), len(heights))),
            ]
        )
        # Together the background must not drown a single filed song.
        faintness = max(_BACKGROUND_RIDGE, len(background) / len(nodes))
        self._gamma = float(np.interp(usual, _SHELF_SIZES, _GAMMAS))
        ridges = [np.interp(usual, _SHELF_SIZES, _RIDGES), _REFUSED_RIDGE, faintness]
        ridge = np.repeat(ridges, [len(filed), len(rejected), len(background)])
        support = np.concatenate([filed, rejected, background])
        alike = self._kernel(support, support)
        kin = (artists[support, None] == artists[support]) & (artists[support] >= 0)
        inverse = np.linalg.inv(alike + kinship * kin + np.diag(ridge))
        coefficients = inverse @ targets
        self._support, self._coefficients = self._reduced(support, alike, coefficients)
        self._to_songs = metric.from_rows(self._support)
        self._known_artists, of_artist = np.unique(np.append(artists[support], -1), return_inverse=True)
        self._artist_values = np.zeros((len(self._known_artists), len(heights)), np.float32)
        np.add.at(self._artist_values, of_artist[:-1], kinship * coefficients * (artists[support, None] >= 0))

        unseen = self._values(background)
        # A shelf of middling songs is a little like everything, which says nothing for it.
        self._offsets = _CENTRING * unseen.sum(axis=0) / max(len(unseen), 1)
        values = _held_out(targets, inverse, coefficients, groups)
        telling = sizes[nodes] > 1  # without its only song, a shelf cannot be found
        self._sharpness = self._fitted_sharpness(values[telling], nodes[telling])
        self.held_out = HeldOut(self._calibrated(values[telling], self._sharpness), nodes[telling])

    def _kernel(self, rows: Ints, columns: Ints) -> Floats:
        values = self._metric.between(rows, columns)
        values *= -self._gamma
        return np.exp(values, out=values)

    def _reduced(self, support: Ints, alike: Floats, coefficients: Floats) -> tuple[Ints, Floats]:
        """The first support vectors, with the coefficients that come closest to what all of them say."""
        kept = max(_MOST_KERNEL_VALUES // len(self._artists), _FEWEST_SUPPORTS, len(self.used))
        if kept < len(support):
            coefficients = np.linalg.solve(alike[:kept, :kept] + 1e-4 * np.eye(kept), alike[:kept] @ coefficients)
        return support[:kept], coefficients.astype(np.float32)

    def _values(self, rows: Ints) -> Floats:
        artists = self._artists[rows]
        known = np.searchsorted(self._known_artists[:-1], artists)
        known[self._known_artists[known] != artists] = 0
        kernel = self._to_songs(rows)
        own = np.flatnonzero(np.isin(rows, self._support, kind="table"))
        kernel[:, own] *= self._support[:, None] != rows[own]  # whatever it lacks, a song is like itself
        kernel *= -self._gamma
        values = self._coefficients.T @ np.exp(kernel, out=kernel)
        values += self._artist_values[known].T
        return np.asarray(values.T)

    def _calibrated(self, values: Floats, sharpness: float) -> Floats:
        # Node after node in memory, since NumPy is slow at reducing short rows.
        probabilities = np.zeros((len(values), self._node_count), np.float32, order="F")
        probabilities[:, self.used] = _softmax(np.asfortranarray(values - self._offsets) * np.float32(sharpness))
        return probabilities

    def _fitted_sharpness(self, values: Floats, nodes: Ints) -> float:
        """The most likely one, drawn towards the usual while there is little to go by."""

        def surprise(sharpness: float) -> float:
            right = self._calibrated(values, sharpness)[np.arange(len(nodes)), nodes]
            return float(-np.log(right + 1e-3).sum() + _TRUST_IN_USUAL * np.log(sharpness / _USUAL_SHARPNESS) ** 2)

        return float(min(_SHARPNESSES, key=surprise))

    def probabilities(self, rows: Ints) -> Floats:
        return self._calibrated(self._values(rows), self._sharpness)
