"""The commands and their flags."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from playlistgen import __version__
from playlistgen.cli import window
from playlistgen.cli.common import Commands

_MODULES = (
    "library", "station", "steer", "song_map", "shelf", "make_playlist", "playlists", "mixes", "device",
    "history", "song", "backup", "evaluate", "doctor",
)  # fmt: skip
_TAKE_A_VALUE = ("--library", "--model")


def build_parser(modules: Sequence[str] = _MODULES) -> ArgumentParser:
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
    window.register(commands)
    for name in modules:
        import_module(f"playlistgen.cli.{name}").register(commands)
    return parser


def parse(words: Sequence[str]) -> Namespace:
    """Opening the window does not wait for the other commands to load."""
    rest = list(words)
    while rest and rest[0] in _TAKE_A_VALUE:
        del rest[:2]
    opens_window = rest[:1] in ([], ["play"])
    return build_parser(() if opens_window else _MODULES).parse_args(words)
