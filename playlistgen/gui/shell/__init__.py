"""The window that holds the views: launching, the sidebar and the menus."""

from playlistgen.gui.shell.launch import run_window
from playlistgen.gui.shell.self_test import open_main_views

__all__ = ["open_main_views", "run_window"]
