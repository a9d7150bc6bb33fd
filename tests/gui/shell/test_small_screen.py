from PySide6.QtCore import QEvent, QPoint, QRect, QSize
from PySide6.QtWidgets import QApplication, QPushButton

from playlistgen import Station
from playlistgen.app.library.browsing import list_albums
from playlistgen.app.playlists.generate import shaped_playlist
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.app.playlists.recipes import Shape
from playlistgen.gui.playlists.importing import choose_library
from playlistgen.gui.playlists.kinds import NewPlaylistDialog
from playlistgen.gui.playlists.live import LiveDialog
from playlistgen.gui.playlists.shaping import ShapeDialog
from playlistgen.gui.settings.dialog import SettingsDialog
from playlistgen.gui.songs.song_info import SongInfo

SMALLEST = QSize(960, 500)


def places(hub):
    """Goes to each view and opens each dialog, and gives its name."""
    library = hub.library
    song = library.songs()[0]
    station = Station.create(library, "Test", [song])
    shape, songs = shaped_playlist(library, Shape((0, 1), 0.5))
    playlist = Playlist.create(library, "Up", [each.id for each in songs], recipe=shape)
    hub.shelves.put(song, "Some/Shelf")
    hub.jukebox.play_station(station)
    hub.jukebox.wait()
    hub.jukebox.pause(True)
    subjects = {"album": list_albums(library)[0], "artist": song.artist, "similar": song, "playlist": playlist.id}
    subjects |= dict.fromkeys(("station", "tune"), station.id)
    for name in ("now playing", "library", "liked", "map", "shelves", "problems", *subjects):
        hub.go(name, subjects.get(name))
        yield name, hub.window
    choose_library(hub)
    yield "move in", (dialog := QApplication.activeModalWidget())
    dialog.reject()
    dialogs = NewPlaylistDialog(hub), LiveDialog(hub), ShapeDialog(hub), SongInfo(hub, [song.id])
    for dialog in (*dialogs, SettingsDialog(hub.window, hub)):
        dialog.open()
        yield dialog.windowTitle(), dialog
        dialog.reject()


def test_every_view_fits_and_no_button_is_cut(app):
    app.window.resize(SMALLEST)
    faults = []
    for name, window in places(app.hub):
        app.qtbot.wait(150)
        for _ in range(3):  # a text that has only just changed is laid out one level at a time
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        if window.size().expandedTo(SMALLEST) != SMALLEST:
            faults.append((name, window.size()))
        for button in window.findChildren(QPushButton):
            area = QRect(button.mapTo(window, QPoint()), button.size())
            whole = button.size().expandedTo(button.sizeHint()) == button.size() and window.rect().contains(area)
            if button.isVisible() and not whole:
                faults.append((name, button.text(), area, button.sizeHint()))
    assert faults == []
