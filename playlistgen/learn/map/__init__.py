"""The self-organising map, its regions, and its division among groups."""

from playlistgen.learn.map.patches import arrange
from playlistgen.learn.map.placing import attractors, place
from playlistgen.learn.map.regions import SMALLEST_REGION, find_regions, split_region, without_splinters
from playlistgen.learn.map.som import TRAINING_SONGS, best_cells, cells_for, offshoot, train_map
from playlistgen.learn.map.territories import REST, Division, pieces

__all__ = [
    "REST",
    "SMALLEST_REGION",
    "TRAINING_SONGS",
    "Division",
    "arrange",
    "attractors",
    "best_cells",
    "cells_for",
    "find_regions",
    "offshoot",
    "pieces",
    "place",
    "split_region",
    "train_map",
    "without_splinters",
]
