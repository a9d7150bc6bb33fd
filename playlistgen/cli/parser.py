"""The commands and their flags."""

from argparse import ArgumentParser
from pathlib import Path

from playlistgen import __version__
from playlistgen.cli import (
    backup,
    doctor,
    evaluate,
    history,
    library,
    make_playlist,
    playlists,
    shelf,
    song_map,
    station,
    steer,
    window,
)
from playlistgen.cli.common import Commands


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        "playlistgen",
        description="A player for your own music files that learns what you want to hear. "
        "Without a command it opens the window.",
        epilog="A SONG is a path, or a search that matches one song.",
        allow_abbrev=False,
    )
    parser.add_argument("--library", type=Path, metavar="DIR", help="where the library is kept")
    parser.add_argument("--model", type=Path, metavar="DIR", help="another model folder, for this run")
    parser.add_argument("--version", action="version", version=f"playlistgen {__version__}")
    parser.set_defaults(run=window.play, paths=[], json=False)
    commands = Commands(parser, required=False)
    for module in (
        window,
        library,
        station,
        steer,
        song_map,
        shelf,
        make_playlist,
        playlists,
        history,
        backup,
        evaluate,
        doctor,
    ):
        module.register(commands)
    return parser
