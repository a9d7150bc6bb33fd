"""Saved playlists: making, importing and exporting them."""
