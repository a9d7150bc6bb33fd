"""The ways to look through the library."""

from playlistgen.gui.library.album_view import AlbumView
from playlistgen.gui.library.artist_view import ArtistView
from playlistgen.gui.library.library_view import LibraryView
from playlistgen.gui.library.liked_view import LikedView
from playlistgen.gui.library.similar_view import SimilarView

__all__ = ["AlbumView", "ArtistView", "LibraryView", "LikedView", "SimilarView"]
