"""map and its sub-commands."""

from argparse import Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING

from playlistgen.cli.common import (
    Commands,
    Run,
    add_json,
    open_library,
    print_json,
    print_songs,
    redo,
    say,
    undoing,
    whole_number,
)
from playlistgen.domain import ChangeKind, InputError, NotFoundError, counted, fold

if TYPE_CHECKING:
    from playlistgen.app.map.song_map import SongMap

CELL = whole_number(0, 10**6)


def _on_map(run: Callable[["SongMap", Namespace], None]) -> Run:
    def opened(options: Namespace) -> None:
        from playlistgen.app.map.song_map import SongMap

        with open_library(options) as library:
            if not (song_map := SongMap(library)).cells():
                raise InputError("The map is empty, because no song is analysed yet. Run: playlistgen scan FOLDER")
            run(song_map, options)

    return opened


def register(commands: Commands) -> None:
    parser = commands.add("map", show, "show the map, and move songs on it")
    add_json(parser)
    actions = Commands(parser, required=False)
    add_json(actions.add("show", show, "list the cells: number, region, size and most typical song"))
    parser = actions.add("cell", cell, "list a cell's songs")
    parser.add_argument("cell", type=CELL, metavar="CELL")
    add_json(parser)
    actions.add("where", where, "print the cell of a song").add_argument("song", metavar="SONG")
    parser = actions.add("move", move, "pin songs to another cell, and learn from it")
    parser.add_argument("songs", nargs="+", metavar="SONG")
    target = parser.add_mutually_exclusive_group(required=True)
    target.add_argument("--to", metavar="SONG", help="to that song's cell")
    target.add_argument("--cell", type=CELL, help="to a cell")
    target.add_argument("--region", metavar="NAME", help="to a region's best cell")
    target.add_argument("--new-cell", action="store_true", help="to a new cell at the edge")
    target.add_argument("--out", action="store_true", help="anywhere but where they are")
    add_json(actions.add("weights", weights, "show how much each facet counts"))
    actions.add("pins", pins, "list the pinned songs, and whether the weights explain each")
    actions.add("unpin", unpin, "let songs find their own cell again").add_argument("songs", nargs="+", metavar="SONG")
    parser = actions.add("rename", rename, "name a region; '' brings back the automatic name")
    parser.add_argument("region", metavar="REGION")
    parser.add_argument("name", metavar="NAME")
    actions.add("undo", undoing(ChangeKind.MAP), "undo the last change")
    actions.add("redo", redo, "redo it")
    actions.add("reset", reset, "remove every pin and bring back the usual weights")
    actions.add("rebuild", rebuild, "lay the map out afresh, keeping what moves taught")


def _region(song_map: "SongMap", name: str) -> int:
    regions = {region: known for region, known in song_map.regions().items() if known}
    found = [region for region, known in regions.items() if fold(known) == fold(name.strip())]
    if len(found) != 1:
        raise NotFoundError(
            f"{len(found) or 'No'} regions are called “{name}”. The regions: {', '.join(regions.values())}."
        )
    return found[0]


@_on_map
def show(song_map: "SongMap", options: Namespace) -> None:
    snapshot = song_map.snapshot()
    names = song_map.regions()
    assert snapshot
    cells = [
        (cell.number, names[int(snapshot.regions[index])], snapshot.catalog.ids[snapshot.members(index)].tolist())
        for index, cell in enumerate(snapshot.cells)
    ]
    if options.json:
        print_json([{"cell": number, "region": region, "songs": ids} for number, region, ids in cells])
        return
    for number, region, ids in sorted(cells, key=lambda cell: cell[1]):
        typical = song_map.library.song(ids[0]).caption if ids else ""
        print(f"{number}\t{region}\t{counted(len(ids), 'song')}\t{typical}")


@_on_map
def cell(song_map: "SongMap", options: Namespace) -> None:
    print_songs(song_map.songs_in(options.cell), options.json)


@_on_map
def where(song_map: "SongMap", options: Namespace) -> None:
    print(song_map.cell_of(song_map.library.find_song(options.song)))


@_on_map
def move(song_map: "SongMap", options: Namespace) -> None:
    find = song_map.library.find_song
    songs = [find(song) for song in options.songs]
    if options.out:
        outcome = song_map.move_out(songs)
    elif options.new_cell:
        outcome = song_map.move_to_new_cell(songs)
    elif options.region is not None:
        outcome = song_map.move_to_region(songs, _region(song_map, options.region))
    else:
        outcome = song_map.move(songs, options.cell if options.to is None else song_map.cell_of(find(options.to)))
    shelf = song_map.shelves.shelf_of(songs[0])
    say(f"Filed on “{shelf}”. {outcome}".strip() if shelf else f"Pinned. {outcome}".strip())


@_on_map
def weights(song_map: "SongMap", options: Namespace) -> None:
    if options.json:
        print_json(song_map.weights())
    else:
        print("\n".join(f"{facet}\t{weight:.2f}" for facet, weight in song_map.weights().items()))


@_on_map
def pins(song_map: "SongMap", options: Namespace) -> None:
    for song, explained in song_map.pins().items():
        print(f"{song_map.cell_of(song)}\t{'explained' if explained else 'unexplained'}\t{song.caption}")


@_on_map
def unpin(song_map: "SongMap", options: Namespace) -> None:
    say(f"Unpinned. {song_map.unpin([song_map.library.find_song(song) for song in options.songs])}".strip())


@_on_map
def rename(song_map: "SongMap", options: Namespace) -> None:
    song_map.rename_region(_region(song_map, options.region), options.name)


@_on_map
def reset(song_map: "SongMap", options: Namespace) -> None:
    song_map.reset()


@_on_map
def rebuild(song_map: "SongMap", options: Namespace) -> None:
    song_map.rebuild()
