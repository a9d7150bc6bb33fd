"""playlist: making one, and writing it out."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from playlistgen.app.playlists import (
    Length,
    plan_journey,
    playlist_from_cell,
    playlist_from_seeds,
    playlist_from_station,
)
from playlistgen.cli.common import MOST_SONGS, Commands, ProgressLine, number, open_library, say, whole_number
from playlistgen.cli.song_map import CELL
from playlistgen.domain import Song, clock_time, counted, shown_path

if TYPE_CHECKING:
    from playlistgen.app.library import Library


def register(commands: Commands) -> None:
    parser = commands.add("playlist", playlist, "make a playlist, or export a saved one")
    source = parser.add_argument_group("from one of")
    source.add_argument("seeds", nargs="*", metavar="SEED", help="songs that it should sound like")
    source.add_argument("--station", metavar="NAME", help="a station's best songs")
    source.add_argument("--cell", type=CELL, help="a cell of the map")
    source.add_argument("--shelf", help="a shelf's filed and suggested songs, as they are")
    source.add_argument("--from", dest="saved", metavar="NAME", help="a saved playlist, as it is")
    parser.add_argument("--to", metavar="SONG", help="make a journey from the one seed to this song")
    parser.add_argument("--search", default="", metavar="QUERY", help="use only songs that match")
    length = parser.add_mutually_exclusive_group()
    length.add_argument("-n", type=whole_number(1, MOST_SONGS), help="how many songs, seeds included (default 25)")
    length.add_argument("--minutes", type=number(0.01, 30_000), metavar="M", help="how long, instead")
    result = parser.add_argument_group("where it goes (default: M3U8 on standard output)")
    result.add_argument("-o", dest="output", type=Path, metavar="FILE", help="a .m3u8, .pls or .xspf file")
    result.add_argument("--format", type=str.lower, choices=["m3u8", "pls", "xspf"], help="if no name tells it")
    result.add_argument("--relative", action="store_true", help="write paths relative to the file")
    result.add_argument("--save", metavar="NAME", help="keep it in the library")
    result.add_argument("--folder", type=Path, metavar="DIR", help="copy the songs there, with an M3U8")
    result.add_argument("--max-mb", type=number(0.001, 10**8), metavar="MB", help="copy no more than this")


def _check_usage(options: Namespace) -> None:
    sources = [options.seeds or None, options.station, options.cell, options.shelf, options.saved]
    if sum(source is not None for source in sources) != 1:
        options.usage_error("give exactly one of: seed songs, --station, --cell, --shelf, --from")
    if options.to is not None and len(options.seeds) != 1:
        options.usage_error("--to needs exactly one seed to start from")
    if (options.saved, options.shelf) != (None, None) and (options.n or options.minutes or options.search):
        options.usage_error("--from and --shelf export songs as they are, so -n, --minutes and --search do not apply")
    if options.max_mb and not options.folder:
        options.usage_error("--max-mb needs --folder")


def _make(library: "Library", options: Namespace) -> tuple[str, list[Song]]:
    from playlistgen.app.map import SongMap
    from playlistgen.app.playlists import Playlist
    from playlistgen.app.shelves import Shelves
    from playlistgen.app.stations import Station

    length = Length(options.n, options.minutes)
    search = options.search
    if options.saved is not None:
        saved = Playlist.open(library, options.saved)
        return saved.name, saved.songs
    if options.shelf is not None:
        return options.shelf, Shelves(library).songs_on(options.shelf, suggested=True)
    if options.station is not None:
        station = Station.open(library, options.station)
        return station.name, playlist_from_station(station, length, search)
    if options.cell is not None:
        wanted = length if options.n or options.minutes else None
        return f"Cell {options.cell}", playlist_from_cell(SongMap(library), options.cell, wanted, search)
    seeds = [library.find_song(seed) for seed in options.seeds]
    if options.to is not None:
        goal = library.find_song(options.to)
        return f"{seeds[0].title} to {goal.title}", plan_journey(library, seeds[0], goal, length, search)
    return f"Like {seeds[0].title}", playlist_from_seeds(library, seeds, length, search)


def playlist(options: Namespace) -> None:
    from playlistgen.app.playlists import Playlist, copy_to_folder, render, write_playlist

    _check_usage(options)
    with open_library(options) as library:
        name, songs = _make(library, options)
        size = f"{counted(len(songs), 'song')} ({clock_time(sum(song.duration for song in songs))})"
        if options.n and len(songs) < options.n:
            say(f"Only {counted(len(songs), 'song')} could be used.")
        if options.output:
            write_playlist(options.output, songs, options.relative, options.format)
            say(f"Wrote {size}.")
        if options.save is not None:
            name = Playlist.create(library, options.save, [song.id for song in songs]).name
            say(f"Saved “{name}” with {size}.")
        if options.folder:
            line = ProgressLine()
            report = copy_to_folder(
                library,
                options.folder,
                name,
                songs,
                options.max_mb,
                lambda done, of: line.show(f"Copying: {done / of:.0%}"),
            )
            line.clear()
            for song, cause in report.left_out:
                say(f"Left out {song.caption}: {cause}.")
            say(f"{report} The playlist is {shown_path(report.playlist_file)}")
    if not (options.output or options.folder or options.save):
        sys.stdout.write(render(songs, options.format or "m3u8", Path.cwd() if options.relative else None))
