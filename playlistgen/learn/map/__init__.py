"""The self-organising map, its regions, and its division among groups."""
