"""The ways to look through the library."""

from playlistgen.gui.library.album_view import AlbumView
from playlistgen.gui.library.library_view import LibraryView
from playlistgen.gui.library.similar_view import SimilarView

__all__ = ["AlbumView", "LibraryView", "SimilarView"]
