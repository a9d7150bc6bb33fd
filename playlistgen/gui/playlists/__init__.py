"""Saved playlists in the window: making, editing, importing and exporting them."""
