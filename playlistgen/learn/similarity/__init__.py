"""Distances between songs, and the weights in them."""
