"""The ways to look through the library."""
