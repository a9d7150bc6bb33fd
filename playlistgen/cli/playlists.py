"""playlists: the playlists kept in the library."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from playlistgen.app.playlists.exporting import last_export
from playlistgen.app.playlists.finishing import fit_playlist, replace_in, topped_up
from playlistgen.app.playlists.generate import Length
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.app.playlists.recipes import ORDERS, READY_RULES, LiveRule
from playlistgen.cli.common import (
    MOST_SONGS,
    Commands,
    Run,
    add_json,
    number,
    open_library,
    print_songs,
    say,
    undoing,
    whole_number,
)
from playlistgen.cli.make_playlist import export
from playlistgen.domain import ChangeKind, InputError, clock_time, counted, fold

_PLACE = whole_number(1, 10**6)


def register(commands: Commands) -> None:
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
    parser = actions.add("live", live, "create or change a playlist that is a saved search")
    parser.add_argument("name", metavar="NAME", help=f"these need no query: {', '.join(READY_RULES)}")
    parser.add_argument("query", nargs="?", metavar="QUERY", help='such as "rating:4-5 -played:90d"')
    parser.add_argument("--order", type=str.lower, choices=ORDERS, help="default: artist")
    parser.add_argument("--descending", action="store_true", help="the highest or newest first")
    parser.add_argument("--limit", type=whole_number(0, 10**6), metavar="N", help="the most songs; 0 for all")
    named("replace", replace_song, "replace a song with a similar one, or one that fits the shape").add_argument(
        "places", nargs=1, type=_PLACE, metavar="PLACE"
    )
    for action, run, summary in (("top-up", top_up, "add similar songs"), ("fit", fit, "shorten or fill to a length")):
        length = named(action, run, summary).add_mutually_exclusive_group(required=True)
        length.add_argument("-n", type=whole_number(1, MOST_SONGS), help="songs")
        length.add_argument("--minutes", type=number(0.01, 30_000), metavar="M")
    named("export", export_again, "export a playlist again, as it was last time")
    named("rename", rename, "rename a playlist").add_argument("new_name", metavar="NEW")
    named("delete", delete, "delete a playlist")
    actions.add("undo", undoing(ChangeKind.PLAYLIST), "undo the last change to any playlist")


def list_all(options: Namespace) -> None:
    with open_library(options) as library:
        for playlist in Playlist.all(library):
            print(f"{playlist.name}\t{counted(len(playlist.song_ids), 'song')}")


def create(options: Namespace) -> None:
    with open_library(options) as library:
        made = Playlist.create(library, options.name, [library.find_song(song).id for song in options.songs])
        say(f"Created “{made.name}”.")


def live(options: Namespace) -> None:
    with open_library(options) as library:
        playlist = next((each for each in Playlist.all(library) if fold(each.name) == fold(options.name.strip())), None)
        if playlist and not playlist.is_live:
            raise InputError(f"There is already a playlist called “{playlist.name}”, and it is not a live one.")
        ready = {fold(name): rule for name, rule in READY_RULES.items()}.get(fold(options.name.strip()))
        before = playlist.recipe if playlist else ready if options.query is None else LiveRule()
        if not isinstance(before, LiveRule):
            raise InputError(f"Give a search for “{options.name}”. These need none: {', '.join(READY_RULES)}.")
        rule = LiveRule(
            before.search if options.query is None else options.query,
            options.order or before.order,
            options.descending or (before.descending and not options.order),
            before.limit if options.limit is None else options.limit,
        )
        if playlist:
            playlist.set_recipe(rule)
        _say_size(playlist or Playlist.create(library, options.name, recipe=rule))


def _on_playlist(run: Callable[[Playlist, Namespace], None]) -> Run:
    def opened(options: Namespace) -> None:
        with open_library(options) as library:
            playlist = Playlist.open(library, options.name)
            if (last := max(getattr(options, "places", [0]))) > (size := len(playlist.song_ids)):
                raise InputError(f"“{playlist.name}” has {counted(size, 'song')}, so there is no place {last:,}.")
            run(playlist, options)

    return opened


@_on_playlist
def show(playlist: Playlist, options: Namespace) -> None:
    print_songs(playlist.songs, options.json)


@_on_playlist
def add(playlist: Playlist, options: Namespace) -> None:
    songs = [playlist.library.find_song(song) for song in options.songs]
    there = set(playlist.song_ids)
    playlist.add([song.id for song in songs])
    for song in songs:
        if song.id in there:
            say(f"“{song.title}” was in the playlist already, and is now in it again.")


def _say_size(playlist: Playlist) -> None:
    song_ids = playlist.song_ids
    length = clock_time(playlist.library.total_duration(song_ids))
    say(f"“{playlist.name}” has {counted(len(song_ids), 'song')} ({length}).")


@_on_playlist
def replace_song(playlist: Playlist, options: Namespace) -> None:
    say(f"Replaced with {replace_in(playlist, options.places[0] - 1).caption}.")


@_on_playlist
def top_up(playlist: Playlist, options: Namespace) -> None:
    playlist.set_songs(topped_up(playlist.library, playlist.song_ids, Length(options.n, options.minutes)))
    _say_size(playlist)


@_on_playlist
def fit(playlist: Playlist, options: Namespace) -> None:
    fit_playlist(playlist, Length(options.n, options.minutes))
    _say_size(playlist)


@_on_playlist
def export_again(playlist: Playlist, options: Namespace) -> None:
    if not (last := last_export(playlist.library, playlist.subject)):
        raise InputError(f"“{playlist.name}” has not been exported yet. Run: playlistgen playlist --from NAME -o FILE")
    export(playlist.library, playlist.subject, playlist.name, playlist.songs, last)


@_on_playlist
def remove(playlist: Playlist, options: Namespace) -> None:
    playlist.remove(place - 1 for place in options.places)


@_on_playlist
def move(playlist: Playlist, options: Namespace) -> None:
    old, new = options.places
    playlist.rearrange([old - 1], new if new > old else new - 1)


@_on_playlist
def rename(playlist: Playlist, options: Namespace) -> None:
    playlist.rename(options.new_name)


@_on_playlist
def delete(playlist: Playlist, options: Namespace) -> None:
    playlist.delete()
