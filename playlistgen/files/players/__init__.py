"""Reading the libraries that other players keep as XML."""

from playlistgen.files.players.itunes import read_itunes
from playlistgen.files.players.rhythmbox import read_rhythmbox
from playlistgen.files.players.xml_files import root_element

__all__ = ["read_itunes", "read_rhythmbox", "root_element"]
