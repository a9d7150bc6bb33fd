"""The chance that a song belongs on one shelf, whatever other shelves there are.

A ridge regression on cosines ranks the songs. A logistic model then turns a score into a chance, by how many
songs were accepted and refused, and by the held-out scores of the shelf's own songs and of the library at large.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from playlistgen.domain import Facet, Floats, facet_slices

# Of a shelf's own songs, refused ones, those of rival shelves, and the background, which only says what is common.
_RIDGES = (0.5, 0.7, 1.0, 8.0)
_GAINS = (3.0, 20.0)  # for a facet of the sound, and for a tag
_BY_CHANCE = 1.5  # standard errors by which a few songs may agree in a facet for no reason
_CLEAR_LEAD, _BENEFIT_OF_DOUBT = 0.5, 3.0  # standard deviations of the score
_LEAST_HELD_OUT = 0.5  # of the score that its songs were fitted to
_ENOUGH = 30  # songs; the coefficients were fitted up to here
# Of `MembershipModel.signs`. `benchmarks/chances.py` fits them.
COEFFICIENTS = np.array([10.35, 3.31, 0.53, -0.98, -2.2])


class MembershipExamples(NamedTuple):
    """Vectors."""

    own: Floats
    refused: Floats
    rivals: Floats
    background: Floats


def _with_shared_facets(weights: Floats, examples: MembershipExamples, facets: Sequence[Facet]) -> Floats:
    """What a shelf's songs share counts for more on that shelf, so that an era or a rhythm can lie beside genres."""
    count = len(examples.own)
    pairs = count * (count - 1) / 2
    weights = weights.copy()
    for facet, values in zip(facets, facet_slices(facets).values(), strict=True) if pairs else ():
        own = examples.own[:, values]
        length = np.square(own).sum()
        agreement = (np.square(own.sum(axis=0)).sum() - length) / (2 * pairs)
        spread = np.sqrt(np.square(own @ examples.background[:, values].T).mean())
        excess = agreement - _BY_CHANCE * spread / np.sqrt(pairs)
        if excess > 0 and spread > 0:
            usual_length = length / own.any(axis=1).sum()
            weights[values] += _GAINS[facet.from_tags] * excess / np.sqrt(usual_length * spread)
    return weights


class MembershipModel:
    """`direction` ranks songs roughly by a plain product, and `chances` exactly."""

    def __init__(self, examples: MembershipExamples, weights: Floats, facets: Sequence[Facet]) -> None:
        self._weights = _with_shared_facets(weights, examples, facets)
        sizes = [len(vectors) for vectors in examples]
        count, refused = sizes[:2]
        points = np.vstack(examples)
        lengths = self._lengths(points)
        points /= lengths[:, None]
        pulls = points * self._weights
        inverse = np.linalg.inv(pulls @ points.T + np.diag(np.repeat(_RIDGES, sizes)))
        targets = np.arange(len(points)) < count
        coefficients = inverse @ targets
        self.direction: Floats = coefficients.astype(np.float32) @ pulls
        held_out = targets - coefficients / inverse.diagonal()
        usual = held_out[-sizes[-1] :]
        # By how many standard deviations the shelf's songs stand out. Without its only song, a shelf says nothing.
        lead = ((held_out[:count] - usual.mean()) / (usual.std() + 1e-3)).sum() if count > 1 else 0.0
        self._coherence = np.clip((lead + _BENEFIT_OF_DOUBT) / (_CLEAR_LEAD * (count - 1) + _BENEFIT_OF_DOUBT), 0.1, 1)
        self._own_score = held_out[:count].mean() if count > 1 else -np.inf
        self._usual_score, self._usual_length = usual.mean(), lengths[-sizes[-1] :].mean()
        self._fitted_score = (points[:count] @ self.direction).mean()
        self._count = min(count, _ENOUGH)
        self._refused_share = refused / (refused + count)

    def _lengths(self, vectors: Floats) -> Floats:
        return np.asarray(np.sqrt(np.square(vectors) @ self._weights + 1e-12), np.float32)

    def likeness(self, products: Floats) -> Floats:
        """From products with `direction`: 0 for a usual song, and 1 for one that is as like the shelf as its own."""
        own = max(self._own_score, self._usual_score + _LEAST_HELD_OUT * (self._fitted_score - self._usual_score))
        return np.asarray((products / self._usual_length - self._usual_score) / (own - self._usual_score + 1e-6))

    def signs(self, vectors: Floats) -> Floats:
        """(songs, signs): what the chance is worked out from."""
        scores = vectors @ self.direction / self._lengths(vectors)
        shortfall = np.minimum(scores - self._own_score, 0)
        signs = scores / np.sqrt(self._count), shortfall, np.log(self._count), self._refused_share, 1
        return np.column_stack(np.broadcast_arrays(*signs))

    def chances(self, vectors: Floats) -> Floats:
        """They are lowered for a shelf whose own songs do not find each other."""
        odds = np.exp(self.signs(vectors) @ COEFFICIENTS)
        return np.asarray(self._coherence * odds / (1 + odds), np.float32)
