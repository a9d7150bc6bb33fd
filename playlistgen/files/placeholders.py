"""Files that OneDrive, iCloud and their like keep only in the cloud. Reading one would download it."""

import os
import stat
from pathlib import Path

from playlistgen.domain import long_path

# FILE_ATTRIBUTE_OFFLINE, FILE_ATTRIBUTE_RECALL_ON_OPEN and FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS.
_WINDOWS_ATTRIBUTES = 0x1000 | 0x4_0000 | 0x40_0000
_MACOS_FLAG = 0x4000_0000  # SF_DATALESS


def is_placeholder(facts: os.stat_result) -> bool:
    attributes = getattr(facts, "st_file_attributes", 0)
    flags = getattr(facts, "st_flags", 0)
    return bool(attributes & _WINDOWS_ATTRIBUTES or flags & _MACOS_FLAG)


def _facts(path: Path) -> os.stat_result | None:
    try:
        return os.stat(long_path(path))
    except (OSError, ValueError):
        return None


def is_here(path: Path) -> bool:
    """Whether it is a file, with its contents on this computer."""
    return (facts := _facts(path)) is not None and stat.S_ISREG(facts.st_mode) and not is_placeholder(facts)


def is_in_cloud(path: Path) -> bool:
    return (facts := _facts(path)) is not None and is_placeholder(facts)
