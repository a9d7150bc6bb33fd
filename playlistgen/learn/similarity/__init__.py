"""Distances between songs, and the weights in them."""

from playlistgen.learn.similarity.filings import FiledPoints, fit_filings
from playlistgen.learn.similarity.metric import GAMMA, Metric, squared_distances, weighted_norms
from playlistgen.learn.similarity.neighbours import nearest
from playlistgen.learn.similarity.packed import ZERO, Bytes, PackedVectors, in_chunks, pack, steps_for
from playlistgen.learn.similarity.paths import flowing_order, journey_stops
from playlistgen.learn.similarity.scaling import facet_sums, fit_scaling, project, standardise
from playlistgen.learn.similarity.weighting import (
    JudgedPoints,
    constraint_rows,
    facet_means,
    fit_weights,
    nearest_point,
    weight_floor,
)

__all__ = [
    "GAMMA",
    "ZERO",
    "Bytes",
    "FiledPoints",
    "JudgedPoints",
    "Metric",
    "PackedVectors",
    "constraint_rows",
    "facet_means",
    "facet_sums",
    "fit_filings",
    "fit_scaling",
    "fit_weights",
    "flowing_order",
    "in_chunks",
    "journey_stops",
    "nearest",
    "nearest_point",
    "pack",
    "project",
    "squared_distances",
    "standardise",
    "steps_for",
    "weight_floor",
    "weighted_norms",
]
