"""scan, songs and similar."""

from argparse import Namespace
from pathlib import Path

from playlistgen.cli.common import Commands, ProgressLine, add_count, add_jobs, add_json, open_library, print_songs, say
from playlistgen.domain import AudioError, InputError, Status, counted, one_line, shown_path


def register(commands: Commands) -> None:
    parser = commands.add("scan", scan, "add music folders, or rescan the known ones")
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER")
    add_jobs(parser)
    parser.add_argument("--retry", action="store_true", help="try the files that failed again")
    parser.add_argument("--forget-offline", action="store_true", help="then delete offline songs and their history")

    parser = commands.add("songs", songs, "list songs, or those that match a search")
    parser.add_argument("query", nargs="*", metavar="QUERY")
    add_json(parser)

    parser = commands.add("similar", similar, "list the songs that sound most like one")
    parser.add_argument("song", metavar="SONG")
    add_count(parser, 10)
    add_json(parser)


def scan(options: Namespace) -> None:

    with open_library(options) as library:
        if not options.folders and library.is_empty() and not library.folders():
            raise InputError("No music folder is known yet. Name one: playlistgen scan FOLDER")
        if options.retry:
            library.retry(song for song in library.songs_by_id(library.problems()) if song.status != Status.OFFLINE)
        progress = ProgressLine()
        report = library.new_scan(options.folders, options.jobs, progress).run()
        progress.clear()
        for path, reason in report.problems:
            say(f"{shown_path(path)}: {one_line(reason)}")
        if report.model_problem:
            say(report.model_problem)
        if report.found and report.failed == report.found:
            raise AudioError(f"None of the {counted(report.found, 'music file')} could be read.")
        say(
            f"{counted(report.found, 'music file')} found: {report.listed - report.moved:,} new or changed, "
            f"{report.moved:,} moved, {report.analysed:,} analysed."
        )
        if options.forget_offline:
            say(f"{counted(library.forget_offline(library.problems()), 'offline song')} forgotten.")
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


def similar(options: Namespace) -> None:
    with open_library(options) as library:
        print_songs(library.similar(library.find_song(options.song), options.n), options.json)
