"""The map of the collection with the shelves on it, and moving songs there."""
