"""Classifying and clustering songs in a hierarchy."""

from playlistgen.learn.shelves.agglomerating import agglomerate, members
from playlistgen.learn.shelves.classifying import CalibratedSvm, HeldOut, ShelfExamples
from playlistgen.learn.shelves.hierarchy import Hierarchy
from playlistgen.learn.shelves.triples import TRIPLES, directions, learn_weights, sample_triples
from playlistgen.learn.shelves.utility import Utility, tuned

__all__ = [
    "TRIPLES",
    "CalibratedSvm",
    "HeldOut",
    "Hierarchy",
    "ShelfExamples",
    "Utility",
    "agglomerate",
    "directions",
    "learn_weights",
    "members",
    "sample_triples",
    "tuned",
]
