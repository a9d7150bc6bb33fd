"""What every view is handed: the library, the jukebox, background work and word of changes."""
