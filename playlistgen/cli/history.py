"""history, import, rate, info, lyrics, correct and same: what is known of songs besides their sound."""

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
    CORRECTABLE,
    MOST_STARS,
    ChangeKind,
    ForeignLibrary,
    InputError,
    NotFoundError,
    counted,
    describe_song,
    one_line,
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

    parser = commands.add("rate", rate, "give a song stars")
    parser.add_argument("song", metavar="SONG")
    parser.add_argument("stars", type=whole_number(0, MOST_STARS), metavar="STARS", help="0 takes them away")

    parser = commands.add("info", info, "show all that is known of a song")
    parser.add_argument("song", metavar="SONG")
    add_json(parser)
    commands.add("lyrics", lyrics, "show a song's words").add_argument("song", metavar="SONG")

    parser = commands.add("correct", correct, "correct tags in the library; music files are never written")
    parser.add_argument("songs", nargs="*", metavar="SONG")
    parser.add_argument("--search", metavar="QUERY", help="correct every song that matches")
    for name in CORRECTABLE:
        parser.add_argument(f"--{name.replace('_', '-')}")
    parser.add_argument("--take-back", action="store_true", help="show the files' own tags again")

    parser = commands.add("same", same, "say that two songs are one and share their history, or list those in doubt")
    parser.add_argument("songs", nargs="*", metavar="SONG")
    parser.add_argument(
        "--doubt", type=whole_number(1, 10**9), metavar="N", help="the pair with that number in the list"
    )
    parser.add_argument("--not", dest="differ", action="store_true", help="they are not the same song")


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


def rate(options: Namespace) -> None:
    with open_library(options) as library:
        library.opinions.rate([library.find_song(options.song).id], options.stars)


def info(options: Namespace) -> None:
    from playlistgen.app.library.corrections import corrections_of
    from playlistgen.app.library.song_files import file_facts

    with open_library(options) as library:
        song = library.find_song(options.song)
        kind, tags = file_facts(library, song)
        copies = [copy for copy in library.other_copies(song.id) if copy.playable]
        in_file = {name: each.in_file for name, each in corrections_of(library, [song.id]).get(song.id, {}).items()}
    if options.json:
        print_json(song_json(song) | {"format": kind, "tags": tags, "corrected_from": in_file})
        return
    for name in CORRECTABLE:
        if (value := getattr(song, name)) or name in in_file:
            note = f" (corrected from “{in_file[name] or ''}”)" if name in in_file else ""
            print(f"{name.replace('_', ' ').capitalize()}\t{value or ''}{note}")
    for name, text in (describe_song(song) | {"Format": kind, "File": shown_path(song.path)} | tags).items():
        print(f"{name}\t{text}")
    for copy in copies:
        print(f"Same song as\t{shown_path(copy.path)}")


def lyrics(options: Namespace) -> None:
    from playlistgen.app.library.song_files import lyrics_of

    with open_library(options) as library:
        song = library.find_song(options.song)
        if not (lines := lyrics_of(library, song).lines):
            raise NotFoundError(f"“{song.title}” has no lyrics in its tags, and no .lrc file beside it.")
    print("\n".join(lines))


def correct(options: Namespace) -> None:
    from playlistgen.app.library.corrections import correct_tags, take_back_corrections

    typed = {name: text for name in CORRECTABLE if (text := getattr(options, name)) is not None}
    if bool(options.songs) == bool((options.search or "").strip()):
        options.usage_error("give songs, or --search")
    if bool(typed) == options.take_back:
        options.usage_error("give the right tags, such as --album NAME, or --take-back")
    with open_library(options) as library:
        song_ids = [library.find_song(song).id for song in options.songs] or library.song_ids(options.search)
        if not song_ids:
            raise NotFoundError(f"No song matches “{one_line(options.search)}”.")
        if typed:
            correct_tags(library, song_ids, typed)
        else:
            take_back_corrections(library, song_ids)
    say(f"{counted(len(song_ids), 'song')} {'corrected' if typed else 'as tagged again'}.")


def same(options: Namespace) -> None:
    if len(options.songs) not in ((0,) if options.doubt else (2,) if options.differ else (0, 2)):
        options.usage_error("give two songs, or --doubt N")
    with open_library(options) as library:
        doubts = library.doubts()
        if not (options.songs or options.doubt):
            for number, (lost, found, reason) in enumerate(doubts, 1):
                print(f"{number}\t{lost.caption}\t{lost.album}\t{shown_path(found.path)}\t{reason}")
            say("To settle one: playlistgen same --doubt N [--not]" if doubts else "No song is in doubt.")
            return
        if options.doubt and options.doubt > len(doubts):
            raise NotFoundError(f"There is no doubt number {options.doubt}. `playlistgen same` lists them.")
        song, other = doubts[options.doubt - 1][:2] if options.doubt else map(library.find_song, options.songs)
        if options.differ and song.id == other.id:  # one has taken the other's place, so both names lead to it
            other = next(iter(library.other_copies(song.id)), other)
        (library.not_same_song if options.differ else library.same_song)(song.id, other.id)
    say(
        "Each now has its own history."
        if options.differ
        else f"“{song.caption}” and “{other.caption}” share their history."
    )
