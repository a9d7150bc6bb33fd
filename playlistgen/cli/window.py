"""Opening the window."""

import gc
import os
import sys
from argparse import Namespace
from pathlib import Path

from playlistgen.cli.common import Commands
from playlistgen.domain import NotFoundError, PlaylistgenError, long_path, shown_path


def register(commands: Commands) -> None:
    parser = commands.add("play", play, "open the window; add folders, play songs or playlists")
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH")


def has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))


def play(options: Namespace) -> int:
    for path in options.paths:
        if not os.path.exists(long_path(path)):
            raise NotFoundError(f"There is no folder or file at {shown_path(path)}.")
    if not has_display():  # Qt would abort the process
        raise PlaylistgenError("There is no display to open the window on. The other commands work without one.")
    gc.disable()  # loading makes no garbage; `run_window` turns it on again
    try:
        from playlistgen.gui.shell.launch import run_window
    except ImportError as error:
        raise PlaylistgenError(f"The window needs a library that is missing: {error}") from error
    return run_window(options.library, [Path(os.path.abspath(path)) for path in options.paths], options.model)
