"""Saved playlists in the window: making, editing, importing and exporting them."""

from playlistgen.gui.playlists.actions import add_songs, fill_playlist_menu, new_playlist, save_playlist
from playlistgen.gui.playlists.exporting import fill_export_menu
from playlistgen.gui.playlists.generating import GenerateDialog, LengthChoice
from playlistgen.gui.playlists.importing import Purpose, import_playlist
from playlistgen.gui.playlists.kinds import NewPlaylistDialog
from playlistgen.gui.playlists.moving_in import choose_library, choose_playlist, import_library
from playlistgen.gui.playlists.shaping import ShapeDialog
from playlistgen.gui.playlists.view import PlaylistView

__all__ = [
    "GenerateDialog",
    "LengthChoice",
    "NewPlaylistDialog",
    "PlaylistView",
    "Purpose",
    "ShapeDialog",
    "add_songs",
    "choose_library",
    "choose_playlist",
    "fill_export_menu",
    "fill_playlist_menu",
    "import_library",
    "import_playlist",
    "new_playlist",
    "save_playlist",
]
