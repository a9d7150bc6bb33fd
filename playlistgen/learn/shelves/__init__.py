"""Classifying and clustering songs in a hierarchy."""
