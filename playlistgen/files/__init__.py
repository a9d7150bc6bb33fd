"""Files on disk: walking folders, tags, covers, CUE sheets, playlist files, and the workers that read music."""
