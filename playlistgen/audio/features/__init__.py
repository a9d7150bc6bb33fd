"""Describing a song's sound as numbers."""
