"""The main menu, which is also the list of keyboard shortcuts."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from playlistgen.gui.hub import Hub
from playlistgen.gui.stations import rest_playing_song
from playlistgen.gui.widgets.buttons import Action


class Command(NamedTuple):
    text: str
    keys: str
    run: Action


def playback_commands(hub: Hub) -> list[Command]:
    jukebox = hub.jukebox

    def turn_volume(step: int) -> None:
        jukebox.set_output(volume=max(0, min(100, hub.state.output.volume + step)), muted=False)

    return [
        Command("Play or pause", "Space", jukebox.toggle),
        Command("Skip", "Ctrl+Right", jukebox.skip),
        Command("Previous", "Ctrl+Left", jukebox.previous),
        Command("Stop", "Ctrl+.", jukebox.stop),
        Command("Like", "Ctrl+L", jukebox.like),
        Command("Dislike", "Ctrl+D", jukebox.dislike),
        Command("Not now", "Ctrl+N", lambda: rest_playing_song(hub)),
        Command("More like this", "Ctrl+R", hub.more_like_this),
        Command("Forward 10 seconds", "Shift+Right", lambda: jukebox.seek(jukebox.position + 10)),
        Command("Back 10 seconds", "Shift+Left", lambda: jukebox.seek(jukebox.position - 10)),
        Command("Louder", "Ctrl+Up", lambda: turn_volume(5)),
        Command("Quieter", "Ctrl+Down", lambda: turn_volume(-5)),
        Command("Shuffle", "Ctrl+S", lambda: jukebox.set_order(shuffle=not hub.state.shuffle)),
        Command("Mute", "Ctrl+M", lambda: jukebox.set_output(muted=not hub.state.output.muted)),
    ]


def install(window: QWidget, menu: QMenu, commands: Sequence[Command]) -> None:
    """Into the menu, and onto the window so that the keys work while the menu is closed."""
    for command in commands:
        action = QAction(command.text, window)
        action.setShortcut(QKeySequence(command.keys))
        action.setAutoRepeat("seconds" in command.text or command.keys in ("Ctrl+Up", "Ctrl+Down"))
        action.triggered.connect(lambda _=False, run=command.run: run())
        menu.addAction(action)
        window.addAction(action)
