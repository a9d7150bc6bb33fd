"""scan, songs, albums and similar."""

from argparse import Namespace
from pathlib import Path

from playlistgen.cli.common import (
    Commands,
    ProgressLine,
    add_count,
    add_encoding,
    add_jobs,
    add_json,
    open_library,
    print_json,
    print_songs,
    say,
)
from playlistgen.domain import AudioError, InputError, Status, counted, one_line, shown_path, song_json


def register(commands: Commands) -> None:
    parser = commands.add("scan", scan, "add music folders, or rescan the known ones")
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER")
    add_jobs(parser)
    add_encoding(parser, "of old tags and CUE sheets, such as cp1251; it is remembered")
    parser.add_argument("--retry", action="store_true", help="try the files that failed again")
    parser.add_argument("--forget-offline", action="store_true", help="then delete offline songs and their history")

    parser = commands.add("songs", songs, "list songs, or those that match a search")
    parser.add_argument("query", nargs="*", metavar="QUERY")
    add_json(parser)

    parser = commands.add("albums", albums, "list albums, or those with a song that matches a search")
    parser.add_argument("query", nargs="*", metavar="QUERY")
    parser.add_argument("--order", type=str.lower, choices=["artist", "year", "added", "plays"], default="artist")
    add_json(parser)

    commands.add("genres", genres, "list the genres, with the number of songs of each")

    parser = commands.add("similar", similar, "list the songs that sound most like one")
    parser.add_argument("song", metavar="SONG")
    add_count(parser, 10)
    add_json(parser)


def scan(options: Namespace) -> None:
    with open_library(options) as library:
        if not options.folders and library.is_empty() and not library.folders():
            raise InputError("No music folder is known yet. Name one: playlistgen scan FOLDER")
        if options.encoding is not None:
            library.choose_encoding(options.encoding)
        if options.retry:
            library.retry(song for song in library.songs_by_id(library.problems()) if song.status != Status.OFFLINE)
        progress = ProgressLine()
        report = library.new_scan(options.folders, options.jobs, progress).run()
        progress.clear()
        library.index.refresh()
        for path, reason in report.problems:
            say(f"{shown_path(path)}: {one_line(reason)}")
        for note in filter(None, [*report.notes, report.model_problem]):
            say(note)
        if report.found and report.failed == report.found:
            raise AudioError(f"None of the {counted(report.found, 'music file')} could be read.")
        say(
            f"{counted(report.found, 'music file')} found: {report.listed - report.moved:,} new or changed, "
            f"{report.moved:,} moved, {report.analysed:,} analysed."
        )
        if options.forget_offline:
            offline = library.forgettable(library.problems())
            loss = library.loss(offline)
            say(f"{counted(library.forget(offline), 'offline song')} forgotten{loss and f', with {loss}'}.")
        if doubts := library.doubts():
            say(f"{counted(len(doubts), 'song')} may have turned up in another file. To settle that: playlistgen same")
        states = [f"{count:,} {status}" for status, count in library.counts().items() if count]
        say(f"The library holds {', '.join(states) or 'no songs'}.")


def songs(options: Namespace) -> None:
    with open_library(options) as library:
        found = library.songs(" ".join(options.query))
        print_songs(found, options.json)
        if note := library.why_unheard(" ".join(options.query)):
            say(note)
        if not found:
            say("No song matches." if options.query else "The library is empty. Add music: playlistgen scan FOLDER")


def albums(options: Namespace) -> None:
    from playlistgen.app.library.browsing import list_albums
    from playlistgen.app.library.song_files import cover_file

    with open_library(options) as library:
        found = list_albums(library, " ".join(options.query), options.order)
        records = []
        for album in found:
            if not options.json:
                print(f"{album.artist} – {album.title}\t{album.year or ''}\t{counted(len(album.song_ids), 'song')}")
                continue
            own = library.songs_by_id(album.song_ids)
            facts = {"title": album.title, "artist": album.artist, "year": album.year, "cover": cover_file(own[0])}
            records.append(facts | {"songs": list(map(song_json, own))})
    if options.json:
        print_json(records)
    if not found:
        say("No album matches." if options.query else "The library is empty. Add music: playlistgen scan FOLDER")


def genres(options: Namespace) -> None:
    from playlistgen.app.library.browsing import list_groups

    with open_library(options) as library:
        for genre in list_groups(library, "genres"):
            print(f"{genre.title}\t{counted(len(genre.song_ids), 'song')}")


def similar(options: Namespace) -> None:
    with open_library(options) as library:
        print_songs(library.similar(library.find_song(options.song), options.n), options.json)
