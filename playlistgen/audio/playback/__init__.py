"""Playing tracks: decoded in processes of their own, and mixed into one stream, for which libVLC is the output."""
