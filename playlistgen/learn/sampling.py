"""Random choices that stay put while the library grows."""

import numpy as np

from playlistgen.domain import Floats, Ints


def stable_random(ids: Ints, seed: int) -> Floats:
    """A number in [0, 1] for each id that depends on that id and the seed alone (SplitMix64's mixer)."""
    mixed = (ids.astype(np.uint64) + np.uint64(seed * 0x632BE59BD9B4E019 % 2**64)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.asarray((mixed >> np.uint64(40)) / 2**24, np.float32)


def smallest(values: Floats, count: int) -> Ints:
    """Positions of the `count` smallest values, smallest first."""
    if count >= len(values):
        return np.argsort(values, kind="stable")
    chosen = np.sort(np.argpartition(values, count)[:count])
    return chosen[np.argsort(values[chosen], kind="stable")]


def ranks_within(groups: Ints, order: Floats) -> Ints:
    """For each, how many of its own group come before it by `order`."""
    positions = np.lexsort((order, groups))
    ranks = np.empty(len(groups), np.int64)
    ranks[positions] = np.arange(len(groups)) - np.searchsorted(groups[positions], groups[positions])
    return ranks


def in_turns(groups: Ints, order: Floats) -> Ints:
    """Positions of the first of each group by `order`, then of the second of each, and so on."""
    return np.lexsort((groups, ranks_within(groups, order)))
