"""The library as arrays: one row and one vector for each song."""
