"""The library: its songs, and finding, sorting and browsing them."""
