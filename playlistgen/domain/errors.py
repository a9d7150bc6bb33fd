"""Failures that the listener is told about."""

from playlistgen.domain.text import printable


class PlaylistgenError(Exception):
    """A failure whose message is written for the listener."""

    def __str__(self) -> str:
        return printable(super().__str__())  # messages quote names and searches as they were typed


class NotFoundError(PlaylistgenError, LookupError):
    """No such song, station, playlist or folder."""


class InputError(PlaylistgenError, ValueError):
    """A name, search, number or file that cannot be used as given."""


class StorageError(PlaylistgenError):
    """The library's database cannot be read or written."""


class DamagedError(StorageError):
    """The library's database is corrupt."""


class AudioError(PlaylistgenError):
    """A music file cannot be read, or nothing can be played."""


class UnanalysableError(AudioError):
    """A file that decodes, but is silent or too short to describe."""


class ModelError(PlaylistgenError):
    """The model folder is missing or damaged."""
