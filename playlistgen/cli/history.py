"""history and import: past listening, and what comes from other players."""

import time
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from playlistgen import __version__
from playlistgen.cli.common import (
    Commands,
    ProgressLine,
    add_encoding,
    add_json,
    open_library,
    print_json,
    say,
    whole_number,
)
from playlistgen.domain import (
    ChangeKind,
    ForeignLibrary,
    InputError,
    counted,
    shown_path,
    song_json,
)

if TYPE_CHECKING:
    from playlistgen.app.library.library import Library


def register(commands: Commands) -> None:
    parser = commands.add("history", history, "list all that you have listened to, newest first")
    parser.add_argument("-n", type=whole_number(1, 10**7), default=50, help="how many (default 50)")
    add_json(parser)
    parser.add_argument("--export", type=Path, metavar="FILE", help="write all of it as a .scrobbler.log instead")
    summary = (
        "import a playlist; the library of iTunes, Music, Rhythmbox, Strawberry or Clementine; "
        "or a listening history of Spotify, ListenBrainz, Last.fm or Rockbox"
    )
    parser = commands.add("import", import_file, summary)
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE")
    parser.add_argument("--name", help="for a playlist; default: the file's name")
    parser.add_argument("--station", action="store_true", help="make its songs the seeds of a new station instead")
    add_encoding(parser, "of a playlist or a history that is not Unicode, such as cp1251")
    parser.add_argument("--undo", action="store_true", help="take back the latest import of a library or a history")


def history(options: Namespace) -> None:
    from playlistgen.app.library.history import export_log, timeline

    with open_library(options) as library:
        if options.export:
            written = export_log(library, options.export, f"playlistgen {__version__}")
            say(f"Wrote {counted(written, 'listen')} to {shown_path(options.export)}.")
            return
        entries = timeline(library, options.n)
    if options.json:
        print_json(
            [
                song_json(song) | {"at": entry.at, "label": entry.label, "source": source}
                for song, entry, source in entries
            ]
        )
        return
    for song, entry, source in entries:
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(max(0, entry.at)))
        print(f"{when}\t{entry.label or 'not counted'}\t{song.caption}\t{source}")


def import_file(options: Namespace) -> None:
    from playlistgen.app.playlists.other_libraries import read_foreign_library
    from playlistgen.app.undo import undo_latest
    from playlistgen.files.listening_logs import is_log

    if options.undo == (options.file is not None):
        options.usage_error("give a FILE, or --undo")
    with open_library(options) as library:
        if options.undo:
            say(undo_latest(library, ChangeKind.IMPORT))
        elif options.file.is_dir() or is_log(options.file):
            _import_logs(library, options)
        elif foreign := read_foreign_library(options.file):
            _import_library(library, foreign, options)
        else:
            _import_playlist(library, options)


def _import_logs(library: "Library", options: Namespace) -> None:
    from playlistgen.app.library.history import import_logs

    if options.name or options.station:
        raise InputError(f"{shown_path(options.file)} is no playlist, and --name and --station are for playlists.")
    progress = ProgressLine()
    try:
        result = import_logs(library, options.file, progress.show, options.encoding)
    finally:
        progress.clear()
    say(f"{result}{' To take it back: playlistgen import --undo' if result.import_id else ''}")


def _import_library(library: "Library", foreign: ForeignLibrary, options: Namespace) -> None:
    from playlistgen.app.playlists.moving_in import move_in

    if options.name or options.station:
        raise InputError(f"{shown_path(options.file)} is a library, and --name and --station are for playlists.")
    result = move_in(library, foreign, options.file.parent)
    for name, cause in result.unmatched:
        say(f"Not matched: {name}: {cause}.")
    if result.unlisted_folder:
        say(f"To match more, scan {shown_path(result.unlisted_folder)} and import again.")
    if result.doubts:
        say("To settle the songs that are in doubt: playlistgen same")
    if not (result.uses or result.import_id):
        cause = "none of its songs is in the library; scan your music first" if foreign.songs else "it lists no songs"
        raise InputError(f"Nothing was imported from {shown_path(options.file)}: {cause}.")
    say(f"{result}{' To take it back: playlistgen import --undo' if result.import_id else ''}")


def _import_playlist(library: "Library", options: Namespace) -> None:
    from playlistgen.app.playlists.importing import resolve
    from playlistgen.app.playlists.playlist import Playlist
    from playlistgen.app.stations.starting import station_from_seeds, usable_seeds
    from playlistgen.app.stations.station import Station

    found = resolve(library, options.file, options.encoding)
    for entry, cause in found.unresolved:
        say(f"Not imported: {entry}: {cause}.")
    if not found.song_ids:
        cause = "none of its songs was found" if found.unresolved else "it lists no songs"
        raise InputError(f"Nothing was imported from {shown_path(options.file)}: {cause}.")
    name = options.name or found.name
    if options.station:
        seeds = usable_seeds(library, found.song_ids)
        station = Station.create(library, name, seeds) if options.name else station_from_seeds(library, seeds, name)
        say(f"The station “{station.name}” has {counted(len(station.seeds), 'seed')}.")
    else:
        name = Playlist.create(library, name, found.song_ids, renumber=not options.name).name
        missing = f"; {len(found.unresolved):,} not found" if found.unresolved else ""
        say(f"Imported “{name}” with {counted(len(found.song_ids), 'song')}{missing}.")
    if found.added:
        say(f"Added {counted(len(found.added), 'file')} to the library. To analyse them, run: playlistgen scan")
