"""playlist."""

import sys
from argparse import Namespace
from pathlib import Path

from playlistgen.cli.common import MOST_SONGS, Commands, number, open_library, say, whole_number
from playlistgen.domain import counted


def register(commands: Commands) -> None:
    parser = commands.add("playlist", playlist, "write a playlist of songs like the seeds")
    parser.add_argument("seeds", nargs="+", metavar="SEED")
    length = parser.add_mutually_exclusive_group()
    length.add_argument("-n", type=whole_number(1, MOST_SONGS), help="how many songs, seeds included (default 25)")
    length.add_argument("--minutes", type=number(0.01, 30_000), metavar="M", help="how long, instead")
    parser.add_argument("-o", dest="output", type=Path, metavar="FILE", help="default: M3U8 on standard output")


def playlist(options: Namespace) -> None:
    from playlistgen.app.generate import Length, from_seeds
    from playlistgen.audio.playlist_writing import render_m3u8, write_atomically

    with open_library(options) as library:
        length = Length(options.n, options.minutes)
        songs = from_seeds(library, [library.find_song(seed) for seed in options.seeds], length)
    if options.output:
        write_atomically(options.output, render_m3u8(songs).encode())
        say(f"Wrote {counted(len(songs), 'song')}.")
    else:
        sys.stdout.write(render_m3u8(songs))
