"""Finding music files, following them when they move, and analysing them."""
