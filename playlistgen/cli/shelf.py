"""shelf and its sub-commands."""

import os
from argparse import Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING

from playlistgen.cli.common import (
    Commands,
    Run,
    add_count,
    add_json,
    number,
    open_library,
    print_json,
    print_songs,
    redo,
    say,
    undoing,
    whole_number,
)
from playlistgen.domain import ChangeKind, InputError, Song, counted, long_path, song_json

if TYPE_CHECKING:
    from playlistgen.app.shelves.shelves import Shelves


def _on_shelves(run: Callable[["Shelves", Namespace], None]) -> Run:
    def opened(options: Namespace) -> None:
        from playlistgen.app.shelves.shelves import Shelves

        with open_library(options) as library:
            run(Shelves(library), options)

    return opened


def register(commands: Commands) -> None:
    parser = commands.add("shelf", list_, "file songs on shelves such as Calm/Piano, and see where the rest would go")
    add_json(parser)
    actions = Commands(parser, required=False)
    add_json(actions.add("list", list_, "list the shelves, with how many songs are filed and suggested"))
    parser = actions.add("show", show, "list a shelf's songs, filed and suggested")
    parser.add_argument("shelf", metavar="SHELF")
    add_json(parser)
    parser = actions.add("put", put, "file songs or folders on a shelf, made if need be, and on no other")
    parser.add_argument("shelf", metavar="SHELF")
    parser.add_argument("songs", nargs="*", metavar="SONG")
    parser.add_argument("--also", action="store_true", help="leave them on their other shelves")
    for name, run, summary in (
        ("take-off", take_off, "unfile songs"),
        ("reject", reject, "keep songs off the shelf that they are suggested for"),
    ):
        parser = actions.add(name, run, summary)
        parser.add_argument("songs", nargs="+", metavar="SONG")
        parser.add_argument("--shelf", default="", help="only this one")
    parser = actions.add("suggest", suggest, "say where songs would go; with none, every unfiled song")
    parser.add_argument("songs", nargs="*", metavar="SONG")
    add_json(parser)
    parser = actions.add("accept", accept, "file the songs that are suggested on a shelf")
    parser.add_argument("shelf", metavar="SHELF")
    for name, steps in (("more", 1), ("fewer", -1)):
        parser = actions.add(name, reach, f"have a shelf draw {name} songs")
        parser.add_argument("shelf", metavar="SHELF")
        parser.set_defaults(steps=steps)
    parser = actions.add("next", next_, "list the songs whose filing would teach most")
    add_count(parser, 10)
    add_json(parser)
    for name, run, second, summary in (
        ("rename", rename, "NAME", "give a shelf another name"),
        ("move", move, "PARENT", "put a shelf under another; '' is the top"),
        ("merge", merge, "INTO", "hand a shelf's songs and sub-shelves to another"),
    ):
        parser = actions.add(name, run, summary)
        parser.add_argument("shelf", metavar="SHELF")
        parser.add_argument("other", metavar=second)
    actions.add("delete", delete, "delete a shelf and those below it").add_argument("shelf", metavar="SHELF")
    actions.add("undo", undoing(ChangeKind.MAP), "undo the last change to the shelves or the map")
    actions.add("redo", redo, "redo what was undone")
    parser = actions.add("boldness", boldness, "show or set it, from 0 (cautious) to 1; from 0.75 every song is sorted")
    parser.add_argument("value", nargs="?", type=number(0, 1), metavar="VALUE")
    parser = actions.add("start", start, "file the unfiled songs by their folders or genre tags")
    parser.add_argument("source", type=str.lower, choices=["folders", "genres"])
    parser = actions.add("organise", organise, "propose new shelves for the songs that fit none")
    parser.add_argument("--accept", nargs="*", type=whole_number(1, 1000), metavar="N", help="these lines, or all")
    add_json(parser)


def _songs(shelves: "Shelves", options: Namespace) -> list[Song]:
    """A folder stands for all the songs in it."""
    library = shelves.library
    songs = list[Song]()
    for word in options.songs:
        folder = library.known_path(word)
        is_folder = bool(word) and os.path.isdir(long_path(folder))
        inside = [song for song in library.songs() if song.path.is_relative_to(folder)] if is_folder else []
        songs += inside or [library.find_song(word)]
    return songs


def _print_places(shelves: "Shelves", songs: list[Song], as_json: bool, within: str = "") -> None:
    suggestions = shelves.suggestions()
    rows = suggestions.catalog.rows(song.id for song in songs)
    places = zip(songs, suggestions.describe(rows, suggestions.tree.find(within)), strict=True)
    if as_json:
        print_json(
            [song_json(song) | {"shelf": at.path, "confidence": at.chance, "filed": at.filed} for song, at in places]
        )
        return
    for song, place in places:
        print(f"{place.path or '(no shelf)'}\t{place.sureness.lower() or '–'}\t{song.caption}")


@_on_shelves
def list_(shelves: "Shelves", options: Namespace) -> None:
    suggestions = shelves.suggestions()
    counts = [(path, *both) for id_, both in suggestions.counts().items() if (path := suggestions.tree.path(id_))]
    if options.json:
        print_json([dict(zip(("shelf", "filed", "suggested"), row, strict=True)) for row in counts])
        return
    for path, filed, suggested in counts:
        print(f"{path}\t{filed:,} filed\t{suggested:,} suggested")
    if not counts:
        say("There is no shelf yet. Make one: playlistgen shelf put Calm/Piano SONG")


@_on_shelves
def show(shelves: "Shelves", options: Namespace) -> None:
    _print_places(shelves, shelves.songs_on(options.shelf, suggested=True), options.json, options.shelf)


@_on_shelves
def put(shelves: "Shelves", options: Namespace) -> None:
    songs = _songs(shelves, options)
    _, outcome = shelves.observe(lambda: (shelves.add if options.also else shelves.put)(songs, options.shelf))
    say(f"{counted(len(songs), 'song')} filed. {outcome}".strip() if songs else "The shelf is ready.")


@_on_shelves
def reject(shelves: "Shelves", options: Namespace) -> None:
    if not (count := shelves.reject(_songs(shelves, options), options.shelf)):
        raise InputError("No shelf holds or suggests those songs.")
    say(f"{counted(count, 'song')} will stay off that shelf.")


@_on_shelves
def take_off(shelves: "Shelves", options: Namespace) -> None:
    shelves.take_off(_songs(shelves, options), options.shelf)


@_on_shelves
def suggest(shelves: "Shelves", options: Namespace) -> None:
    filed = shelves.filed_ids()
    songs = _songs(shelves, options) or [song for song in shelves.library.songs() if song.id not in filed]
    _print_places(shelves, songs, options.json)


@_on_shelves
def accept(shelves: "Shelves", options: Namespace) -> None:
    count = shelves.accept(shelves.songs_on(options.shelf, suggested=True), options.shelf)
    say(f"{counted(count, 'song')} filed.")


@_on_shelves
def reach(shelves: "Shelves", options: Namespace) -> None:
    shelves.reach(options.shelf, options.steps)
    suggestions = shelves.suggestions()
    say(f"{counted(suggestions.counts()[suggestions.tree.shelf(options.shelf)][1], 'song')} suggested.")


@_on_shelves
def next_(shelves: "Shelves", options: Namespace) -> None:
    print_songs(shelves.to_file_next(options.n), options.json)


@_on_shelves
def rename(shelves: "Shelves", options: Namespace) -> None:
    shelves.rename(options.shelf, options.other)


@_on_shelves
def move(shelves: "Shelves", options: Namespace) -> None:
    shelves.move(options.shelf, options.other)


@_on_shelves
def merge(shelves: "Shelves", options: Namespace) -> None:
    shelves.merge(options.shelf, options.other)


@_on_shelves
def delete(shelves: "Shelves", options: Namespace) -> None:
    shelves.delete(options.shelf)


@_on_shelves
def boldness(shelves: "Shelves", options: Namespace) -> None:
    if options.value is not None:
        shelves.boldness = options.value
    print(f"{shelves.boldness:g}")


@_on_shelves
def start(shelves: "Shelves", options: Namespace) -> None:
    from playlistgen.app.shelves.proposals import from_folders, from_genres

    say(f"{counted((from_folders if options.source == 'folders' else from_genres)(shelves), 'song')} filed.")


@_on_shelves
def organise(shelves: "Shelves", options: Namespace) -> None:
    from playlistgen.app.map.proposals import organise_the_rest
    from playlistgen.app.map.song_map import SongMap
    from playlistgen.app.shelves.proposals import NOTHING_FOUND, adopt

    proposal = dict(enumerate(organise_the_rest(SongMap(shelves.library)), 1))
    if unknown := set(options.accept or ()) - proposal.keys():
        raise InputError(f"The proposal has no line {min(unknown)}.")
    chosen = {line: proposal[line] for line in options.accept or proposal}
    if options.json:
        print_json([{"line": n, "shelf": "/".join(new.names), "songs": new.song_ids} for n, new in chosen.items()])
    else:
        for line, new in chosen.items():
            typical = shelves.library.song(new.song_ids[0]).caption
            print(f"{line}\t{'/'.join(new.names)}\t{counted(len(new.song_ids), 'song')}\t{typical}")
    if not proposal:
        say(NOTHING_FOUND)
    elif options.accept is None:
        say("Nothing is changed. Add --accept for all of these, or --accept 1 3 for some.")
    else:
        say(f"{counted(adopt(shelves, chosen.values()), 'song')} filed.")
