"""device: phones, cars and players."""

import os
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from playlistgen.app.devices import device as devices
from playlistgen.app.library.browsing import list_albums
from playlistgen.app.playlists.exporting import MEGABYTE
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.app.shelves.shelves import Shelves
from playlistgen.app.stations.station import Station
from playlistgen.cli.common import Commands, ProgressLine, add_json, number, open_library, print_json, say
from playlistgen.domain import NotFoundError, counted, fold, shown_path
from playlistgen.files.device_formats import Format

if TYPE_CHECKING:
    from playlistgen.app.library.library import Library


def _add_choices(parser: ArgumentParser) -> None:
    parser.add_argument("--preset", type=str.lower, choices=list(devices.PRESETS), help="what plays it; default: phone")
    parser.add_argument("--format", type=str.lower, choices=get_args(Format), help="instead of the preset's")
    parser.add_argument("--max-mb", type=number(0, 10**8), metavar="MB", help="for all in the folder; 0 for no limit")
    for flag in ("playlist", "shelf", "album", "station"):
        parser.add_argument(f"--{flag}", action="append", metavar="NAME", help="it can be repeated")
    parser.add_argument("--hours", type=number(0.1, devices.MOST_HOURS), help="of each station (default 2)")
    parser.add_argument("--liked", action=BooleanOptionalAction, help="the songs that you gave a thumb up")
    parser.add_argument("--mixes", action=BooleanOptionalAction, help="today's mixes")
    parser.add_argument(
        "--fill", action=BooleanOptionalAction, help="fill the rest with what you are likeliest to want"
    )
    parser.add_argument("--automatic", action=BooleanOptionalAction, help="the window syncs it when it appears")


def register(commands: Commands) -> None:
    actions = Commands(commands.add("device", list_devices, "keep a phone, a car's stick or a player filled"), True)
    add_json(actions.add("list", list_devices, "list the devices"))
    for name, run, summary in (
        ("add", add, "make a folder a device"),
        ("set", change, "change a device; a flag that can be repeated replaces its earlier choices, and '' ends them"),
        ("sync", sync, "take in its listens, and bring it up to date"),
        ("remove", remove, "forget a device; its files stay"),
    ):
        parser = actions.add(name, run, summary)
        parser.add_argument("name", metavar="NAME")
        if run in (add, change):
            parser.add_argument("folder" if run is add else "--folder", type=Path, metavar="FOLDER")
            _add_choices(parser)


def _album(library: "Library", name: str) -> list[int]:
    albums = [album for album in list_albums(library) if fold(album.title) == fold(name.strip())]
    if not albums:
        raise NotFoundError(f"There is no album called “{name}”.")
    return [id_ for album in albums for id_ in album.song_ids]


def _choices(library: "Library", options: Namespace) -> dict[str, Any]:
    choices: dict[str, Any] = {}
    if preset := devices.PRESETS.get(options.preset):
        choices = {"format": preset.format, "playlist_suffix": preset.playlist_suffix}
    plain = {name: getattr(options, name) for name in ("format", "hours", "liked", "mixes", "fill", "automatic")}
    choices |= {name: value for name, value in (plain | {"megabytes": options.max_mb}).items() if value is not None}
    named: list[tuple[str, list[str] | None, Callable[[str], list[int]]]] = [
        ("playlists", options.playlist, lambda name: [Playlist.open(library, name).id]),
        ("shelves", options.shelf, lambda name: [Shelves(library).tree().shelf(name)]),
        ("song_ids", options.album, lambda name: _album(library, name)),
        ("stations", options.station, lambda name: [Station.open(library, name).id]),
    ]
    for field, names, ids_of in named:
        if names is not None:
            choices[field] = tuple(dict.fromkeys(id_ for name in names if name for id_ in ids_of(name)))
    return choices


def add(options: Namespace) -> None:
    with open_library(options) as library:
        device = devices.add_device(library, options.name, options.folder, **_choices(library, options))
    say(f"Added “{device.name}”. `playlistgen device sync` fills it.")


def change(options: Namespace) -> None:
    with open_library(options) as library:
        folder = {"folder": os.fsencode(os.path.abspath(options.folder))} if options.folder else {}
        devices.change_device(
            library, devices.device_called(library, options.name).id, **_choices(library, options), **folder
        )


def sync(options: Namespace) -> None:
    from playlistgen.app.devices.syncing import sync_device

    line = ProgressLine()
    with open_library(options) as library:
        device = devices.device_called(library, options.name)
        try:
            report = sync_device(library, device, lambda done, of: line.show(f"Syncing: {done / max(of, 1):.0%}"))
        finally:
            line.clear()
    for song, cause in report.copies.left_out:
        say(f"Left out {song.caption}: {cause}.")
    say(str(report))


def remove(options: Namespace) -> None:
    with open_library(options) as library:
        devices.remove_device(library, devices.device_called(library, options.name).id)


def list_devices(options: Namespace) -> None:
    with open_library(options) as library:
        found = [(device, devices.is_present(device)) for device in devices.all_devices(library)]
    if options.json:
        print_json([
            {"name": own.name, "folder": str(own.path), "format": own.format, "max_mb": own.megabytes, "present": here}
            for own, here in found
        ])  # fmt: skip
        return
    for device, is_present in found:
        limit = f" of {device.megabytes:,g}" if device.megabytes else ""
        facts = (device.format, counted(device.songs, "song"), f"{device.used / MEGABYTE:,.0f}{limit} MB")
        print(device.name, shown_path(device.path), *facts, "here" if is_present else "not here", sep="\t")
