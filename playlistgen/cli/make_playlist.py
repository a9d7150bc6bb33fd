"""playlist: making one, and writing it out."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from playlistgen.app.mixes.renewing import todays_mixes
from playlistgen.app.mixes.stored import Mix, mix_called
from playlistgen.app.playlists.exporting import MEGABYTE, Export, export_songs
from playlistgen.app.playlists.generate import (
    Length,
    plan_journey,
    playlist_from_cell,
    playlist_from_seeds,
    playlist_from_station,
    playlist_from_words,
    shaped_playlist,
)
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.app.playlists.recipes import Shape, SongSource, curve_from, usual_measure
from playlistgen.app.wishes.answer import ask
from playlistgen.app.wishes.wish import understand
from playlistgen.cli.common import MOST_SONGS, Commands, ProgressLine, number, open_library, say, whole_number
from playlistgen.cli.song_map import CELL
from playlistgen.domain import Song, Status, clock_time, counted, fold, shown_path
from playlistgen.files.carrying.folder_export import size_of
from playlistgen.files.playlists import render

if TYPE_CHECKING:
    from playlistgen.app.library.library import Library

_USUAL_MINUTES = 60


def register(commands: Commands) -> None:
    parser = commands.add("playlist", playlist, "make a playlist, or export a saved one")
    source = parser.add_argument_group("from one of")
    source.add_argument("seeds", nargs="*", metavar="SEED", help="songs that it should sound like")
    source.add_argument("--station", metavar="NAME", help="a station's best songs")
    source.add_argument("--words", help="a wish, such as '40 minutes of calm jazz'")
    source.add_argument("--cell", type=CELL, help="a cell of the map")
    source.add_argument("--shelf", help="a shelf's filed and suggested songs, as they are")
    source.add_argument(
        "--from", dest="saved", metavar="NAME", help="a saved playlist or one of today’s mixes, as it is"
    )
    parser.add_argument("--to", metavar="SONG", help="make a journey from the one seed to this song")
    parser.add_argument("--search", default="", metavar="QUERY", help="use only songs that match")
    shape = parser.add_argument_group("to follow a curve, with --minutes, from a station, a shelf, words or a search")
    shape.add_argument("--shape", help="run, dinner, wind-down, party, or levels from 0 to 100 such as 20,90,40")
    shape.add_argument(
        "--by",
        type=str.lower,
        choices=["energy", "tempo", "pace"],
        help="a pace counts half and double time as equal; default: pace for run, else energy",
    )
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
    result.add_argument("--numbered", action="store_true", help="number the copies in playing order")


def _check_usage(options: Namespace) -> None:
    sources = [options.seeds or None, options.station, options.cell, options.shelf, options.saved, options.words]
    if options.max_mb and not options.folder:
        options.usage_error("--max-mb needs --folder")
    if options.numbered and not options.folder:
        options.usage_error("--numbered needs --folder")
    if options.shape is not None:
        others = (options.seeds or None, options.cell, options.saved, options.to, options.n)
        if any(other is not None for other in others) or (options.station and options.shelf):
            options.usage_error("--shape takes --minutes, --search, --words, and --station or --shelf")
        return
    if options.by:
        options.usage_error("--by needs --shape")
    if sum(source is not None for source in sources) != 1:
        options.usage_error("give exactly one of: seed songs, --station, --words, --cell, --shelf, --from")
    if options.to is not None and len(options.seeds) != 1:
        options.usage_error("--to needs exactly one seed to start from")
    if (options.saved, options.shelf) != (None, None) and (options.n or options.minutes or options.search):
        options.usage_error("--from and --shelf export songs as they are, so -n, --minutes and --search do not apply")


def _mix(library: "Library", name: str) -> Mix | None:
    """A saved playlist of that name comes first."""
    is_saved = any(fold(each.name) == fold(name.strip()) for each in Playlist.all(library))
    return None if is_saved else mix_called(todays_mixes(library), name)


def _make(library: "Library", options: Namespace) -> tuple[str, list[Song]]:
    from playlistgen.app.map.song_map import SongMap
    from playlistgen.app.shelves.shelves import Shelves
    from playlistgen.app.stations.station import Station

    length = Length(options.n, options.minutes)
    search = options.search
    if options.saved is not None and (mix := _mix(library, options.saved)):
        return mix.name, library.songs_by_id(mix.song_ids)
    if options.saved is not None:
        saved = Playlist.open(library, options.saved)
        return saved.name, saved.songs
    if options.shelf is not None:
        return options.shelf, Shelves(library).songs_on(options.shelf, suggested=True)
    if options.station is not None:
        station = Station.open(library, options.station)
        return station.name, playlist_from_station(station, length, search)
    if options.words is not None:
        wanted = length if options.n or options.minutes else None
        return options.words.strip(), playlist_from_words(library, options.words, wanted, search)
    if options.cell is not None:
        wanted = length if options.n or options.minutes else None
        return f"Cell {options.cell}", playlist_from_cell(SongMap(library), options.cell, wanted, search)
    seeds = [library.find_song(seed) for seed in options.seeds]
    if options.to is not None:
        goal = library.find_song(options.to)
        return f"{seeds[0].title} to {goal.title}", plan_journey(library, seeds[0], goal, length, search)
    return f"Like {seeds[0].title}", playlist_from_seeds(library, seeds, length, search)


def _shaped(library: "Library", options: Namespace) -> tuple[Shape, list[Song]]:
    source = SongSource(options.search, options.station or "", options.shelf or "", options.words or "")
    curve = curve_from(options.shape)
    minutes = options.minutes or understand(library, source.words).minutes or _USUAL_MINUTES
    shape = Shape(curve, minutes, options.by or usual_measure(library, curve), source)
    shape, songs = shaped_playlist(library, shape)
    if abs(sum(song.duration for song in songs) - 60 * shape.minutes) > 60:
        say("These songs come no nearer to that length.")
    return shape, songs


def _subject(library: "Library", options: Namespace, name: str) -> str:
    """What is exported, as the window would call it."""
    if options.saved is not None and options.save is None and (mix := _mix(library, name)):
        return mix.subject
    if options.saved is not None or options.save is not None:
        return Playlist.open(library, name).subject
    seeds = [library.find_song(seed).id for seed in (*options.seeds, *filter(None, [options.to]))]
    sources = {
        "shelf": options.shelf,
        "station": options.station,
        "cell": options.cell,
        "seeds": seeds,
        "shape": options.shape,
        "words": options.words,
    }
    return fold(" ".join(f"{kind} {value}" for kind, value in sources.items() if value not in (None, [])))


def _size(songs: Sequence[Song]) -> str:
    return f"{counted(len(songs), 'song')} ({clock_time(sum(song.duration for song in songs))})"


def export(library: "Library", subject: str, name: str, songs: Sequence[Song], how: Export) -> None:
    line = ProgressLine()
    if how.to_folder:
        say(f"The files are {size_of(songs) / MEGABYTE:,.1f} MB in all.")
    report = export_songs(library, subject, name, songs, how, lambda done, of: line.show(f"Copying: {done / of:.0%}"))
    line.clear()
    for song, cause in report.left_out if report else ():
        say(f"Left out {song.caption}: {cause}.")
    say(f"{report} The playlist is {shown_path(report.playlist_file)}" if report else f"Wrote {_size(songs)}.")
    if not report and (offline := sum(song.status is Status.OFFLINE for song in songs)):
        say(f"Offline at present: {counted(offline, 'song')}.")


def playlist(options: Namespace) -> None:
    _check_usage(options)
    with open_library(options) as library:
        shape = None
        if options.shape is None:
            name, songs = _make(library, options)
        else:
            name = options.shape.replace("-", " ").capitalize()
            shape, songs = _shaped(library, options)
        if options.words and (remark := ask(library, options.words).remark):
            say(remark)
        if options.n and len(songs) < options.n:
            say(f"Only {counted(len(songs), 'song')} could be used.")
        with library.batch():  # so that nothing is saved if the file cannot be written
            if options.save is not None:
                name = Playlist.create(library, options.save, [song.id for song in songs], recipe=shape).name
            subject = _subject(library, options, name) if options.output or options.folder else ""
            if options.output:
                export(
                    library, subject, name, songs, Export(str(options.output), False, options.relative, options.format)
                )
        if options.save is not None:
            say(f"Saved “{name}” with {_size(songs)}.")
        if options.folder:
            how = Export(str(options.folder), True, megabytes=options.max_mb or 0, numbered=options.numbered)
            export(library, subject, name, songs, how)
    if not (options.output or options.folder or options.save):
        sys.stdout.write(render(songs, options.format or "m3u8", Path.cwd() if options.relative else None))
