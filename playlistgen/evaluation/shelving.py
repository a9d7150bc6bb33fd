"""The second half of the slides: HUClass, and clustering under constraints.

The hierarchies of labels are model-labelled: no listener was asked.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB

from playlistgen.app.shelves.shelves import Shelves
from playlistgen.app.shelves.suggestions import Suggestions
from playlistgen.domain import Floats, InputError, Ints
from playlistgen.evaluation.clustering import TRIPLES, agglomerate, directions, learn_weights, members, sample_triples
from playlistgen.evaluation.libraries import LabelledSongs, library_from_vectors
from playlistgen.evaluation.results import Report, Tally
from playlistgen.learn.shelves.classifying import HeldOut
from playlistgen.learn.shelves.hierarchies import Hierarchy, Utility, tuned

_TREES = (
    {
        "Guitars": ("blues", "country", "metal", "rock"),
        "Beats": ("disco", "hiphop", "pop", "reggae"),
        "Acoustic": ("classical", "jazz"),
    },
    {
        "Melodic": ("blupi", "drascula", "hyperrogue", "wesnoth"),
        "Atmospheric": ("asc", "singularity", "ufo", "warzone"),
        "Driving": ("frets", "nexuiz"),
    },
)

DRAWS = 20
FILED, SMALLEST_LABEL = 5, 8
_HIDDEN_SHARE = 0.3
_MOST_CLUSTERED = 500


def shelf_paths(labels: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """For each label, the names on its path. Other labels than those of GTZAN or the real songs make a flat tree."""
    known = sorted(set(labels))
    for tree in _TREES:
        parents = {label: parent for parent, own in tree.items() for label in own}
        if all(label.lower() in parents for label in known):
            return {label: (parents[label.lower()], label) for label in known}
    return {label: (label,) for label in known}


def hierarchical_measures(tree: Hierarchy, placed: Ints, true: Ints) -> dict[str, float]:
    """A place stands for the shelves on its path, without the root, so that answering the root earns nothing."""
    shared = (tree.holds[1:, placed] & tree.holds[1:, true]).sum(axis=0)
    said = tree.depths[placed]
    meant = tree.depths[true]
    on_path = tree.holds[placed, true]
    return {
        "accuracy": (shared / (said + meant - shared)).mean(),
        "precision": shared.sum() / max(said.sum(), 1),
        "recall": shared.sum() / meant.sum(),
        "F": 2 * shared.sum() / (said.sum() + meant.sum()),
        "exact share": (placed == true).mean(),
        "exact": (placed == true).sum(),
        "above": (on_path & (placed != true)).sum(),
        "off the path": (~on_path).sum(),
    }


def _naive_bayes(vectors: Floats, nodes: Ints, asked: Floats, node_count: int) -> tuple[Floats, HeldOut]:
    model = GaussianNB(var_smoothing=0.1)  # five songs give no usable variances of their own
    held_out, probabilities = (np.zeros((len(some), node_count), np.float32) for some in (vectors, asked))
    held_out[:, np.unique(nodes)] = cross_val_predict(
        model, vectors, nodes, cv=StratifiedKFold(FILED), method="predict_proba"
    )
    probabilities[:, np.unique(nodes)] = model.fit(vectors, nodes).predict_proba(asked)
    return probabilities, HeldOut(held_out, nodes)


def _placements(suggestions: Suggestions, asked: Ints) -> Iterator[tuple[str, Ints]]:
    tree = suggestions.filings.hierarchy
    vectors = suggestions.catalog.metric.stretched(np.arange(len(suggestions.catalog.ids)))
    filed = np.flatnonzero(suggestions.filed)
    probabilities, held_out = _naive_bayes(vectors[filed], suggestions.filed[filed], vectors[asked], len(tree))
    yield "always the root", np.zeros_like(asked)
    yield "naive Bayes", probabilities.argmax(axis=1)
    yield "naive Bayes, HUClass", tuned(Utility.of_listener(0.5), tree, held_out).decide(tree, probabilities)
    assert suggestions.sorter.svm
    yield "SVM", suggestions.sorter.svm.probabilities(asked).argmax(axis=1)
    for name, boldness in (("SVM, HUClass", 0.5), ("  most cautious", 0), ("  boldest", 1)):
        yield name, suggestions.sorter.nodes(asked, boldness)


def _clusterings(
    suggestions: Suggestions, true: Ints, random: np.random.Generator
) -> Iterator[tuple[str, dict[str, float]]]:
    """For each shelf, the F of the cluster that best matches its unfiled songs."""
    tree = suggestions.filings.hierarchy
    leaves = np.unique(true[true > 0])
    rows = np.lexsort((random.random(len(true)), suggestions.filed == 0))[:_MOST_CLUSTERED]
    hidden = random.permutation(leaves)[: max(1, round(_HIDDEN_SHARE * len(leaves)))]
    vectors = suggestions.catalog.metric.stretched(rows)
    true = true[rows]
    filed = np.flatnonzero((suggestions.filed[rows] > 0) & ~np.isin(true, hidden))
    triples = filed[sample_triples(tree, true[filed], TRIPLES, random)]
    asked = suggestions.filed[rows] == 0
    even = np.ones(vectors.shape[1], np.float32)
    learned = learn_weights(vectors, triples, random)
    kinds = {
        "known shelves": np.setdiff1d(leaves, hidden),
        "hidden shelves": hidden,
        "parent shelves": np.setdiff1d(tree.parents, 0),
    }
    for name, weights, rules in (
        ("HAC", even, triples[:0]),
        ("iHAC", even, triples),
        ("mHAC", learned, triples[:0]),
        ("mHAC and iHAC", learned, triples),
    ):
        clusters = members(agglomerate(directions(vectors, weights), np.ones(len(rows), np.int64), rules))[:, asked]
        classes = tree.holds[:, true[asked]].astype(np.float32)
        scores = 2 * classes @ clusters.T / np.maximum(classes.sum(axis=1)[:, None] + clusters.sum(axis=1), 1)
        yield name, {kind: scores[nodes].max(axis=1).mean() for kind, nodes in kinds.items() if len(nodes)}


def measure_shelves(data: LabelledSongs, seeds: Sequence[int]) -> Report:
    """Smaller labels stay in the library, unfiled and unscored."""
    labels = np.array(data.labels)
    paths = shelf_paths(label for label, size in Counter(data.labels).items() if size >= SMALLEST_LABEL)
    if len(paths) < 2:
        raise InputError(f"This needs two labels with at least {SMALLEST_LABEL} songs each.")
    placing = Tally()
    clustering = Tally()
    with library_from_vectors(data.descriptors, data.facets) as library:
        shelves = Shelves(library)
        ids = library.catalog().ids
        for library.random_seed in seeds:
            random = np.random.default_rng(library.random_seed)
            shelves.file({path: random.permutation(ids[labels == n])[:FILED].tolist() for n, path in paths.items()})
            suggestions = shelves.suggestions()
            node_of = {label: suggestions.node_of[suggestions.tree.make(path)] for label, path in paths.items()}
            true = np.array([node_of.get(label, 0) for label in data.labels])
            asked = np.flatnonzero((true > 0) & (suggestions.filed == 0))
            for name, placed in _placements(suggestions, asked):
                placing.add(name, hierarchical_measures(suggestions.filings.hierarchy, placed, true[asked]))
            for name, scores in _clusterings(suggestions, true, random):
                clustering.add(name, scores)
            shelves.undo()
    return {"Placing songs": placing.table(), "F of the best cluster": clustering.table()}
