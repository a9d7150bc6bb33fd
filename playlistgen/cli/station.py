"""station and its sub-commands."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import TYPE_CHECKING

from playlistgen.app.stations.course import Steer
from playlistgen.app.stations.guests import NOTHING_LEARNED, guests_present
from playlistgen.app.stations.outlook import UP_NEXT
from playlistgen.app.stations.steering import steer_station, take_back_steering, why_no_songs, wish_for_this_sitting
from playlistgen.app.stations.tuning import end_round, mark_songs, next_round
from playlistgen.app.wishes.answer import ask
from playlistgen.cli.common import Commands, Run, add_count, add_json, number, open_library, print_songs, say
from playlistgen.domain import Label, Learning, clock_time, counted

if TYPE_CHECKING:
    from playlistgen.app.stations.station import Station


def register(commands: Commands) -> None:
    actions = Commands(commands.add("station", list_stations, "list, create, teach and change stations"), False)
    actions.add("list", list_stations, "list the stations")

    def named(action: str, run: Run, summary: str) -> ArgumentParser:
        parser = actions.add(action, run, summary)
        parser.add_argument("name", metavar="NAME")
        return parser

    parser = named("create", create, "create a station from seed songs or from words")
    parser.add_argument("seeds", nargs="*", metavar="SONG")
    parser.add_argument("--words", metavar="WORDS", help="a wish that it keeps to, such as 'rainy sunday, no vocals'")

    parser = named("next", upcoming, "list what a station would play next")
    add_count(parser, 10)
    add_json(parser)

    parser = named("record", record, "teach a station one listen")
    parser.add_argument("song", metavar="SONG")
    parser.add_argument("label", type=str.lower, choices=[label.value for label in Label])

    add_count(named("show", show, "show a station's seeds, settings and history"), 20)

    parser = named("set", change, "change a station")
    parser.add_argument("--name", dest="new_name", metavar="NEW")
    parser.add_argument("--seeds", nargs="+", metavar="SONG", help="replace the seeds")
    parser.add_argument("--adventure", type=number(0, 1), help="from 0, familiar, to 1, adventurous")
    parser.add_argument("--learning", type=str.lower, choices=[mode.value for mode in Learning])
    parser.add_argument("--search", metavar="QUERY", help="play only songs that match; '' for all")
    parser.add_argument("--words", metavar="WORDS", help="a wish that it keeps to; '' for none")
    parser.add_argument("--weights", type=str.lower, choices=["own", "map"], help="keep today's, or follow the map's")

    parser = named("steer", steer, "steer a station until its sitting ends")
    parser.add_argument(
        "how",
        nargs="?",
        type=str.lower,
        choices=[*(each.value for each in Steer if each is not Steer.WISH), "undo", "reset"],
        help="calmer or livelier: a step in energy; different: another corner of the music; "
        "stay: close to the song heard last; undo: take back the latest; reset: take back all",
    )
    parser.add_argument("--words", metavar="WORDS", help="a wish instead, such as 'more piano'")

    parser = named("tune", tune, "mark songs, then list the six that the station most wants to know about")
    for flag, meaning in (("--like", "like it"), ("--unlike", "unlike it"), ("--pass", "not to be offered again")):
        parser.add_argument(flag, nargs="+", default=[], metavar="SONG", help=f"songs that are {meaning}")
    add_json(parser)

    named("delete", delete, "delete a station and what it has learned")


@contextmanager
def opened(options: Namespace) -> Iterator["Station"]:
    from playlistgen.app.stations.station import Station

    with open_library(options) as library:
        yield Station.open(library, options.name)


def list_stations(options: Namespace) -> None:
    from playlistgen.app.stations.station import Station

    with open_library(options) as library:
        for station in Station.all(library):
            print(f"{station.name}\t{counted(len(station.seeds), 'seed')}")


def create(options: Namespace) -> None:
    from playlistgen.app.stations.station import Station

    if not options.seeds and options.words is None:
        options.usage_error("give a SONG to start from, or --words")
    with open_library(options) as library:
        seeds = [library.find_song(seed) for seed in options.seeds]
        remark = "" if options.words is None else ask(library, options.words).remark
        with library.batch():
            station = Station.create(library, options.name, seeds)
            station.configure(words=options.words or "")
        say(f"Created “{station.name}”. {remark}".strip())


def upcoming(options: Namespace) -> None:
    with opened(options) as station:
        print_songs(station.upcoming(options.n), options.json)


def record(options: Namespace) -> None:
    with opened(options) as station:
        song = station.library.find_song(options.song)
        station.upcoming(3)  # so that it knows its own pick, which another process may have shown
        station.record(song, options.label)
        if guests_present(station.library):
            say(NOTHING_LEARNED)


def steer(options: Namespace) -> None:
    if (options.how is None) == (options.words is None):
        options.usage_error("give either a way to steer or --words")
    with opened(options) as station:
        if options.words is not None:
            if remark := wish_for_this_sitting(station, options.words):
                say(remark)
        elif options.how in list(Steer):
            steer_station(station, Steer(options.how))
        else:
            take_back_steering(station, everything=options.how == "reset")
        say(station.outlook(UP_NEXT).aim)


def show(options: Namespace) -> None:
    with opened(options) as station:
        settings = station.options
        print(f"Name\t{station.name}\nAdventure\t{settings.adventure:g}\nLearning\t{settings.learning}")
        if settings.words:
            print(f"Words\t{settings.words}")
        if settings.search:
            print(f"Search\t{settings.search}")
        outlook = station.outlook(UP_NEXT)
        if outlook.aim:
            print(f"Now\t{outlook.aim}")
        if guests_present(station.library):
            print(f"Guests\t{NOTHING_LEARNED}")
        if outlook.little_left:
            print("Left\tlittle that suits; raise --adventure or widen --search")
        for seed in station.seeds:
            print(f"Seed\t{seed.caption}")
        for entry in station.history(options.n):
            when = datetime.fromtimestamp(entry.at).strftime("%Y-%m-%d %H:%M")
            heard = f"{clock_time(entry.listen.heard)} heard" if entry.listen else ""
            lesson = entry.label or ": ".join(filter(None, ["not counted", entry.why_not_counted]))
            if entry.listen and not entry.listen.ending and not entry.label:
                lesson = "not ended"
            print(f"{when}\t{lesson}\t{heard}\t{station.library.song(entry.song_id).caption}")


def change(options: Namespace) -> None:
    with opened(options) as station, station.library.batch():
        if options.new_name is not None:
            station.rename(options.new_name)
        if options.seeds:
            station.set_seeds([station.library.find_song(seed) for seed in options.seeds])
        if options.weights:
            station.keep_own_weights(options.weights == "own")
        given = {name: getattr(options, name) for name in ("adventure", "learning", "search", "words")}
        station.configure(**{name: value for name, value in given.items() if value is not None})
        if options.search and (cause := why_no_songs(station)):
            say(cause)


def tune(options: Namespace) -> None:

    with opened(options) as station:
        given = {"pass": None, "unlike": Label.DISLIKED, "like": Label.LIKED}
        marks = {station.library.find_song(song): given[flag] for flag in given for song in getattr(options, flag)}
        if marks:
            offered = next_round(station).offered
            mark_songs(station, marks)
            end_round(station, offered)
        print_songs(next_round(station).offered, options.json)


def delete(options: Namespace) -> None:
    with opened(options) as station:
        station.delete()
