"""Copying songs to a folder, for a device or for one playlist."""
