"""How well each song fits a recipe, or is like some examples."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from playlistgen.app.catalog.snapshot import Catalog, weight_vector
from playlistgen.app.catalog.vectors import source_columns
from playlistgen.app.wishes.vocabulary import TEMPO
from playlistgen.audio.features.facets import TAGS
from playlistgen.audio.features.model_folder import tag_layer
from playlistgen.domain import Floats, Ints, facet_slices
from playlistgen.learn.shelves.membership import MembershipExamples, MembershipModel

_STYLE = "Style"
_USUAL_TEMPO, _TEMPO_SPREAD, _NO_BEAT = 115, 25, -1.0
_MOST_EXAMPLES, _BACKGROUND = 64, 128
_SAMPLE = 4000
# Where most of a library leans one way, it takes more to stand out. Yet in a library of nothing but jazz, all is jazz.
_TOWARDS_THE_LIBRARY = 0.6
_LEAST_SPREAD = 0.8  # for each unit of a recipe's weights, since a library of one style varies too little to go by


class _Embeddings(NamedTuple):
    """How the model's embedding is had back from the packed vectors: mean + spread × packed × scale."""

    columns: slice
    mean: Floats
    spread: Floats
    scales: Floats  # for each song; 0 for one that the model has not heard


def _embeddings(catalog: Catalog) -> _Embeddings | None:
    columns = facet_slices(catalog.facets).get(_STYLE)
    if not columns or not catalog.space or columns.stop - columns.start != len(tag_layer()) - 1:
        return None
    scalings = [scaling for scaling, _ in source_columns(catalog.space)]
    mean, spread = (
        np.concatenate(values)[columns] for values in zip(*((s.mean, s.spread) for s in scalings), strict=True)
    )
    vectors = catalog.metric.vectors
    # `project` divided each facet by the root of its size, of its own length and of the number of facets.
    lengths = vectors.remembered(("lengths", columns.start), lambda: np.sqrt(vectors.squared_lengths(columns)))
    return _Embeddings(columns, mean, spread, lengths * np.float32(len(catalog.facets) * np.sqrt(len(mean))))


class Ear:
    """It gathers what a wish asks, and then answers all of it in one pass over the songs."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._embeddings = _embeddings(catalog)
        self._directions: list[Floats] = []

    def _ask(self, direction: Floats) -> int:
        self._directions.append(direction)
        return len(self._directions) - 1

    def _products(self, number: int) -> Floats:
        vectors = self._catalog.metric.vectors
        directions = np.array(self._directions, np.float32)
        return np.asarray(
            vectors.remembered(directions.tobytes(), lambda: vectors.products_with_all(directions))[number]
        )

    def leads(self, recipe: Mapping[str, float]) -> Callable[[], Floats] | None:
        """By how many standard deviations each song exceeds usual music. NaN if unheard."""
        if not (embeddings := self._embeddings):
            return None
        weights = np.array([recipe.get(tag, 0) for tag in TAGS], np.float32)
        layer = tag_layer() @ weights
        direction = np.zeros(sum(self._catalog.facet_sizes), np.float32)
        direction[embeddings.columns] = layer[:-1] * embeddings.spread
        number = self._ask(direction)

        def answer() -> Floats:
            leads = self._products(number) * embeddings.scales + (embeddings.mean @ layer[:-1] - layer[-1])
            if TEMPO in recipe:
                tempos = self._catalog.table["tempo"].astype(np.float32)
                paces = np.where(tempos > 0, (tempos - _USUAL_TEMPO) / _TEMPO_SPREAD, _NO_BEAT).clip(-2, 2)
                leads += recipe[TEMPO] * paces
            leads[embeddings.scales == 0] = np.nan
            sample = leads[:: 1 + len(leads) // _SAMPLE]
            sample = np.append(sample[~np.isnan(sample)], 0)
            spread = max(sample.std(), _LEAST_SPREAD * np.linalg.norm(weights))
            return np.asarray((leads - _TOWARDS_THE_LIBRARY * max(sample.mean(), 0)) / spread, np.float32)

        return answer

    def likeness(self, rows: Ints) -> Callable[[], Floats] | None:
        """By sound alone: 0 for a usual song, and 1 for one as like the examples as they are like each other."""
        catalog = self._catalog
        own = rows[catalog.teachable[rows]]
        own = catalog.sample(own, _MOST_EXAMPLES)
        others = np.flatnonzero(catalog.teachable)
        others = others[:: 1 + len(others) // _SAMPLE]
        others = others[~np.isin(others, rows)]
        others = catalog.sample(others, _BACKGROUND)
        if not len(own) or not len(others):
            return None
        is_sound = np.repeat([not facet.from_tags for facet in catalog.facets], catalog.facet_sizes)
        examples = MembershipExamples(
            *(catalog.metric.vectors[each] * is_sound for each in (own, own[:0], own[:0], others))
        )
        model = MembershipModel(examples, weight_vector({}, catalog.facets), catalog.facets)
        number = self._ask(model.direction)
        return lambda: model.likeness(self._products(number))
