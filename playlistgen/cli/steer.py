"""steer: what is never suggested, and forgetting."""

import math
import os
from argparse import Namespace
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from playlistgen.app.stations.guests import guests_present, set_guests
from playlistgen.cli.common import Commands, number, open_library, say
from playlistgen.domain import (
    ChangeKind,
    NotFoundError,
    counted,
    long_path,
    one_line,
    search_key,
    shown_path,
    split_genres,
)


def register(commands: Commands) -> None:
    actions = Commands(commands.add("steer", show, "keep songs out of stations, or forget an evening"), required=False)
    actions.add("show", show, "list what is kept out or resting")
    for name, summary in (("keep-out", "keep songs out of stations and the map"), ("let-in", "let them in again")):
        parser = actions.add(name, change_rules, summary)
        parser.add_argument("--folder", action="append", default=[], metavar="DIR")
        parser.add_argument("--genre", action="append", default=[])
        parser.add_argument("--speech", action="store_true", help="audiobooks and podcasts, as their tags tell")
        parser.set_defaults(keep_out=name == "keep-out", longer_than=None)
        if name == "keep-out":
            parser.add_argument("--longer-than", type=number(0, 1440), metavar="MINUTES", help="0 for no limit")
    for name, summary in (
        ("not-now", "rest a song for a month"),
        ("never", "never play a song unless asked to"),
        ("allow", "end a song's rest"),
    ):
        parser = actions.add(name, rest, summary)
        parser.add_argument("song", metavar="SONG")
        parser.set_defaults(how=name)
    parser = actions.add("guests", guests, "play without learning until the sitting ends")
    parser.add_argument("--off", action="store_true", help="learn again now")
    parser = actions.add("forget", forget, "forget the latest evening's listening")
    parser.add_argument("--undo", action="store_true", help="bring it back")


def show(options: Namespace) -> None:
    with open_library(options) as library:
        rules = library.kept_out
        resting = library.resting()
        lines = [f"Folder\t{shown_path(folder)}" for folder in rules.folders]
        lines += [f"Genre\t{genre}" for genre in rules.genres]
        lines += [f"Longer than\t{rules.longer_than_minutes:g} minutes"] if rules.longer_than_minutes else []
        lines += ["Speech\taudiobooks and podcasts"] if rules.speech else []
        lines += ["Guests\tnothing is learned until the sitting ends"] if guests_present(library) else []
        for song in library.songs_by_id(resting):
            until = resting[song.id]
            lines.append(
                f"{'Never' if until == math.inf else f'Until {datetime.fromtimestamp(until):%Y-%m-%d}'}\t{song.caption}"
            )
        print("\n".join(lines))


def change_rules(options: Namespace) -> None:
    if not options.folder and not options.genre and not options.speech and options.longer_than is None:
        options.usage_error(
            "say what: --folder or --genre or --speech" + (" or --longer-than" if options.keep_out else "")
        )
    with open_library(options) as library:
        rules = library.kept_out
        folders = [str(library.known_path(path)) for path in options.folder]
        genres = list(map(one_line, options.genre))
        for folder in folders:
            if not os.path.isdir(long_path(Path(folder))) and folder not in rules.folders:
                raise NotFoundError(f"There is no folder at {shown_path(folder)}.")
        rules = replace(
            (rules.with_also if options.keep_out else rules.without)(folders, genres),
            longer_than_minutes=rules.longer_than_minutes if options.longer_than is None else options.longer_than,
            speech=options.keep_out if options.speech else rules.speech,
        )
        for genre in genres:
            if not set(split_genres(search_key(genre))) <= set(map(search_key, library.genres())):
                say(f"No song has the genre “{genre}” at present.")
        library.keep_out(rules)
        say(f"Kept out now: {counted(len(library.kept_out_ids()), 'song')}, long files included.")


def rest(options: Namespace) -> None:
    with open_library(options) as library:
        song = library.find_song(options.song)
        if options.how == "allow":
            library.wake(song)
        else:
            library.rest(song, for_ever=options.how == "never")


def guests(options: Namespace) -> None:
    with open_library(options) as library:
        set_guests(library, not options.off)
    say("Stations learn again." if options.off else "Nothing is learned until there has been no music for two hours.")


def forget(options: Namespace) -> None:
    from playlistgen.app.stations.evenings import forget_evening
    from playlistgen.app.undo import undo_latest

    with open_library(options) as library:
        if options.undo:
            say(undo_latest(library, ChangeKind.EVENING))
        else:
            say(str(forget_evening(library)))
