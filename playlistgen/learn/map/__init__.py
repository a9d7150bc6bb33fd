"""The self-organising map."""

from playlistgen.learn.map.placing import place
from playlistgen.learn.map.som import TRAINING_SONGS, best_cells, cells_for, find_regions, offshoot, train_map

__all__ = ["TRAINING_SONGS", "best_cells", "cells_for", "find_regions", "offshoot", "place", "train_map"]
