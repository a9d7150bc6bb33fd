"""Shelves and cells as groups of songs: judging what belongs in them, and learning the weights from that."""
