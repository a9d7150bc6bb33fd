"""backup."""

from argparse import Namespace
from pathlib import Path

from playlistgen.cli.common import Commands, open_library, say
from playlistgen.domain import shown_path


def register(commands: Commands) -> None:
    actions = Commands(commands.add("backup", export, "carry what you taught elsewhere, or mend a library"), True)
    for name, run, summary in (
        ("export", export, "write everything that you taught to a JSON file"),
        ("restore", restore, "add what such a file holds to this library"),
    ):
        actions.add(name, run, summary).add_argument("file", type=Path, metavar="FILE")
    actions.add("recover", recover, "set a damaged library aside and go back to its latest automatic backup")


def export(options: Namespace) -> None:
    from playlistgen.app.archive.export import export_library

    with open_library(options) as library:
        export_library(library, options.file)
    say(f"Wrote {shown_path(options.file)}.")


def restore(options: Namespace) -> None:
    from playlistgen.app.archive.restore import restore_library

    with open_library(options) as library:
        say(str(restore_library(library, options.file)))


def recover(options: Namespace) -> None:
    from playlistgen.app.diagnostics.recovery import Recovery

    say(Recovery(options.library).run())
