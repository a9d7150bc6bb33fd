"""What Linux, Windows and macOS each do in their own way. These classes do nothing, and stand in where that fails."""

import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from playlistgen.domain import Song

if TYPE_CHECKING:
    from playlistgen.gui.desktop.arrivals import Arrivals
    from playlistgen.gui.hub.hub import Hub

Request = Callable[[], object]


class MediaControls:
    """The system's display of what is playing, and its media keys."""

    def announce(self) -> None:
        """The hub's state has changed."""

    def show_art(self, song: Song, picture: Path) -> None:
        """The cover of a song that has begun."""

    def notify(self, title: str, text: str, picture: Path | None) -> bool:
        """False leaves it to the tray."""
        return False

    def close(self) -> None:
        """The app is quitting."""


class System:
    def let_other_launch_forward(self) -> None:
        """This launch is about to hand over to a window that is open already."""

    def watch(self, arrivals: "Arrivals", bring_back: Request) -> None:
        """For a system that hands over files, or asks for the window, without a second launch."""

    def media_controls(self, hub: "Hub", come_forward: Request, leave: Request) -> MediaControls:
        """It may raise anything."""
        return MediaControls()

    def check(self) -> str:
        """For `doctor`: what it found. It raises what `media_controls` would."""
        return "this system's media keys are not known"


def this_system() -> System:
    name = {"linux": "linux", "win32": "windows", "darwin": "macos"}.get(sys.platform)
    system: System = import_module(f"playlistgen.gui.desktop.{name}").SYSTEM if name else System()
    return system
