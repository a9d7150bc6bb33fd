"""A device, and the mark by which its folder is known."""

import os
import uuid
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec

from playlistgen.app.library.library import Library
from playlistgen.app.library.names import clean_name
from playlistgen.app.playlists.exporting import MEGABYTE, check_outside_music, library_name
from playlistgen.domain import InputError, NotFoundError, Topic, fold, long_path, replacing, shown_path
from playlistgen.files.device_formats import Format

MARK = ".playlistgen-device"
_SETTING = "devices"
MOST_HOURS = 100


class Preset(NamedTuple):
    title: str
    format: Format
    playlist_suffix: Literal[".m3u8", ".m3u"]


PRESETS = {
    "phone": Preset("Phone", "aac", ".m3u8"),
    "car": Preset("Car stereo", "mp3", ".m3u"),
    "rockbox": Preset("Rockbox player", "mp3", ".m3u8"),
}


class Device(msgspec.Struct, frozen=True):
    """The field names are stored."""

    id: int
    mark: str
    name: str
    folder: bytes  # as the system spells it
    format: Format = "aac"
    playlist_suffix: Literal[".m3u8", ".m3u"] = ".m3u8"
    megabytes: float = 0  # for all that is in the folder; 0 for no limit
    automatic: bool = False
    # What goes on it, in the order of their claims. Playlists, shelves and stations are given by their ids.
    playlists: tuple[int, ...] = ()
    liked: bool = False
    shelves: tuple[int, ...] = ()
    song_ids: tuple[int, ...] = ()
    mixes: bool = False
    stations: tuple[int, ...] = ()
    hours: float = 2  # of each station
    fill: bool = False
    added_at: float = 0
    # As of the last sync.
    synced_at: float = 0
    used: int = 0
    songs: int = 0

    @property
    def path(self) -> Path:
        return Path(os.fsdecode(self.folder))

    @property
    def fullness(self) -> float:
        return min(self.used / (self.megabytes * MEGABYTE), 1) if self.megabytes else 0


def all_devices(library: Library) -> list[Device]:
    return msgspec.convert(library.store.settings.get(_SETTING, []), list[Device])


def _store(library: Library, devices: list[Device]) -> None:
    library.store.settings.set(_SETTING, msgspec.to_builtins(devices), Topic.PLAYLISTS)


def device_with_id(library: Library, device_id: int) -> Device:
    for device in all_devices(library):
        if device.id == device_id:
            return device
    raise NotFoundError("This device has been removed.")


def device_called(library: Library, name: str) -> Device:
    devices = all_devices(library)
    for device in devices:
        if fold(device.name) == fold(name.strip()):
            return device
    others = f"The devices are: {', '.join(each.name for each in devices)}." if devices else "None has been added yet."
    raise NotFoundError(f"There is no device called “{name}”. {others}")


def _marks_in(folder: Path) -> list[str]:
    """One for each library that fills it."""
    with suppress(OSError), long_path(folder / MARK).open(encoding="ascii", errors="replace") as file:
        return file.read(10_000).split()
    return []


def is_present(device: Device) -> bool:
    return device.mark in _marks_in(device.path)


def check_present(device: Device) -> None:
    if not is_present(device):
        raise NotFoundError(f"“{device.name}” is not at {shown_path(device.path)}. Plug it in, and sync again.")


def _checked(library: Library, device: Device) -> Device:
    name = clean_name(device.name, "device")
    if any(fold(other.name) == fold(name) and other.id != device.id for other in all_devices(library)):
        raise InputError(f"There is already a device called “{name}”.")
    if device.fill and not device.megabytes:
        raise InputError("To fill the rest, give the device a size limit.")
    check_outside_music(library, device.path)
    for own in (*library.folders(), library.data_folder):
        if Path(own).is_relative_to(library.known_path(device.path)):
            raise InputError(f"Choose a folder of its own: {shown_path(device.path)} holds {shown_path(own)}.")
    return msgspec.structs.replace(device, name=name)


def add_device(library: Library, name: str, folder: Path, **choices: Any) -> Device:
    """A folder that was a device of this library before goes on with its copies."""
    folder = Path(os.path.abspath(folder))
    if not long_path(folder).is_dir() and (long_path(folder).exists() or not long_path(folder.parent).is_dir()):
        raise NotFoundError(f"There is no folder at {shown_path(folder)}.")
    with library.batch():
        devices = all_devices(library)
        marks = _marks_in(folder)
        for other in devices:
            if other.mark in marks:
                raise InputError(f"{shown_path(folder)} is the device “{other.name}” already.")
        prefix = library_name(library)[:8]
        mark = next((each for each in marks if each.startswith(prefix)), prefix + uuid.uuid4().hex[:8])
        device_id = 1 + max((each.id for each in devices), default=0)
        device = _checked(
            library, Device(device_id, mark, name, os.fsencode(folder), added_at=library.now(), **choices)
        )
        long_path(folder).mkdir(exist_ok=True)
        with replacing(long_path(folder / MARK)) as file:
            file.write("\n".join(dict.fromkeys([*marks, mark])).encode("ascii", "replace"))
        _store(library, [*devices, device])
    return device


def change_device(library: Library, device_id: int, **changes: Any) -> Device:
    """It can be given another folder only if its mark is there, as when a stick gets another drive letter."""
    with library.batch():
        device = _checked(library, msgspec.structs.replace(device_with_id(library, device_id), **changes))
        if "folder" in changes:
            check_present(device)
        _store(library, [device if each.id == device_id else each for each in all_devices(library)])
    return device


def put_on(library: Library, device_id: int, field: str, ids: Sequence[int]) -> None:
    """`field` is one of the device's lists of ids."""
    with library.batch():
        before = getattr(device_with_id(library, device_id), field)
        change_device(library, device_id, **{field: tuple(dict.fromkeys([*before, *ids]))})


def take_off(library: Library, device_id: int, field: str, ids: Sequence[int]) -> None:
    with library.batch():
        before = getattr(device_with_id(library, device_id), field)
        shown = library.store.songs.shown(before) if field == "song_ids" else before
        leaving = set(ids)
        staying = tuple(id_ for id_, now in zip(before, shown, strict=True) if now not in leaving)
        change_device(library, device_id, **{field: staying})


def remove_device(library: Library, device_id: int) -> None:
    """Its files stay."""
    with library.batch():
        _store(library, [each for each in all_devices(library) if each.id != device_id])
