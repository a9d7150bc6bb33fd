"""import and playlists: the playlists kept in the library."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from playlistgen.cli.common import Commands, Run, add_json, open_library, print_songs, say, whole_number
from playlistgen.domain import InputError, counted, shown_path

if TYPE_CHECKING:
    from playlistgen.app.playlists import Playlist

_PLACE = whole_number(1, 10**6)


def register(commands: Commands) -> None:
    parser = commands.add("import", import_file, "save an M3U, M3U8, PLS or XSPF playlist in the library")
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--name", help="default: the file's name")
    parser.add_argument("--station", action="store_true", help="make its songs the seeds of a new station instead")

    actions = Commands(commands.add("playlists", list_all, "list and change the saved playlists"), required=False)
    actions.add("list", list_all, "list the playlists")

    def named(action: str, run: Run, summary: str) -> ArgumentParser:
        parser = actions.add(action, run, summary)
        parser.add_argument("name", metavar="NAME")
        return parser

    named("create", create, "create a playlist of these songs").add_argument("songs", nargs="*", metavar="SONG")
    add_json(named("show", show, "list a playlist's songs"))
    named("add", add, "add songs at the end").add_argument("songs", nargs="+", metavar="SONG")
    parser = named("remove", remove, "remove the songs at these places, counting from 1")
    parser.add_argument("places", nargs="+", type=_PLACE, metavar="PLACE")
    named("move", move, "move a song from one place to another").add_argument(
        "places", nargs=2, type=_PLACE, metavar="PLACE"
    )
    named("rename", rename, "rename a playlist").add_argument("new_name", metavar="NEW")
    named("delete", delete, "delete a playlist")
    actions.add("undo", undo, "undo the last change to any playlist")


def import_file(options: Namespace) -> None:
    from playlistgen.app.playlists import Playlist, resolve
    from playlistgen.app.stations import Station, usable_seeds

    with open_library(options) as library:
        found = resolve(library, options.file)
        for entry, cause in found.unresolved:
            say(f"Not imported: {entry}: {cause}.")
        if not found.song_ids:
            cause = "none of its songs was found" if found.unresolved else "it lists no songs"
            raise InputError(f"Nothing was imported from {shown_path(options.file)}: {cause}.")
        name = options.name or found.name
        if options.station:
            seeds = usable_seeds(library, found.song_ids)
            station = Station.create(library, name, seeds) if options.name else Station.start_from(library, seeds, name)
            say(f"The station “{station.name}” has {counted(len(station.seeds), 'seed')}.")
        else:
            name = Playlist.create(library, name, found.song_ids, renumber=not options.name).name
            missing = f"; {len(found.unresolved):,} not found" if found.unresolved else ""
            say(f"Imported “{name}” with {counted(len(found.song_ids), 'song')}{missing}.")
        if found.added:
            say(f"Added {counted(len(found.added), 'file')} to the library. To analyse them, run: playlistgen scan")


def list_all(options: Namespace) -> None:
    from playlistgen.app.playlists import Playlist

    with open_library(options) as library:
        for playlist in Playlist.all(library):
            print(f"{playlist.name}\t{counted(len(playlist.song_ids), 'song')}")


def create(options: Namespace) -> None:
    from playlistgen.app.playlists import Playlist

    with open_library(options) as library:
        made = Playlist.create(library, options.name, [library.find_song(song).id for song in options.songs])
        say(f"Created “{made.name}”.")


def undo(options: Namespace) -> None:
    from playlistgen.app.playlists import Playlist

    with open_library(options) as library:
        Playlist.undo(library)


def _on_playlist(run: Callable[["Playlist", Namespace], None]) -> Run:
    def opened(options: Namespace) -> None:
        from playlistgen.app.playlists import Playlist

        with open_library(options) as library:
            playlist = Playlist.open(library, options.name)
            if (last := max(getattr(options, "places", [0]))) > (size := len(playlist.song_ids)):
                raise InputError(f"“{playlist.name}” has {counted(size, 'song')}, so there is no place {last:,}.")
            run(playlist, options)

    return opened


@_on_playlist
def show(playlist: "Playlist", options: Namespace) -> None:
    print_songs(playlist.songs, options.json)


@_on_playlist
def add(playlist: "Playlist", options: Namespace) -> None:
    playlist.add([playlist.library.find_song(song).id for song in options.songs])


@_on_playlist
def remove(playlist: "Playlist", options: Namespace) -> None:
    playlist.remove(place - 1 for place in options.places)


@_on_playlist
def move(playlist: "Playlist", options: Namespace) -> None:
    old, new = options.places
    playlist.rearrange([old - 1], new if new > old else new - 1)


@_on_playlist
def rename(playlist: "Playlist", options: Namespace) -> None:
    playlist.rename(options.new_name)


@_on_playlist
def delete(playlist: "Playlist", options: Namespace) -> None:
    playlist.delete()
