"""Lists and tables of songs, and dragging songs between them."""

from playlistgen.gui.songs.cover import Cover
from playlistgen.gui.songs.dragging import SONGS, drag_songs, dragged_paths, dragged_songs
from playlistgen.gui.songs.dropping import RowDrops
from playlistgen.gui.songs.queueing import enqueue, handle_song_key
from playlistgen.gui.songs.same_song import forget_songs, settle_songs
from playlistgen.gui.songs.song_chooser import SongChooser, choose_same_song
from playlistgen.gui.songs.song_info import SongInfo, show_in_folder
from playlistgen.gui.songs.song_list import SongList
from playlistgen.gui.songs.song_model import COLUMNS, ROOT, Column, Index, SongModel
from playlistgen.gui.songs.song_rows import ROW_HEIGHT, Row, RowAction
from playlistgen.gui.songs.song_table import SongTable

__all__ = [
    "COLUMNS",
    "ROOT",
    "ROW_HEIGHT",
    "SONGS",
    "Column",
    "Cover",
    "Index",
    "Row",
    "RowAction",
    "RowDrops",
    "SongChooser",
    "SongInfo",
    "SongList",
    "SongModel",
    "SongTable",
    "choose_same_song",
    "drag_songs",
    "dragged_paths",
    "dragged_songs",
    "enqueue",
    "forget_songs",
    "handle_song_key",
    "settle_songs",
    "show_in_folder",
]
