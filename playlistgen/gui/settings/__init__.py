"""The settings dialog and its pages."""

from playlistgen.gui.settings.dialog import SettingsDialog

__all__ = ["SettingsDialog"]
