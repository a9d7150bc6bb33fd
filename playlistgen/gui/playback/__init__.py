"""Now playing, Up next and the player bar."""
