"""Adding music, a scan's progress, and the files that it could not use."""
