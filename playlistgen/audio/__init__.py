"""The only code that reads music: tags, decoding, descriptors, libVLC and playlist files."""
