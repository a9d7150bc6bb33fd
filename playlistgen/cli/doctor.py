"""doctor."""

from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from playlistgen.cli.common import Commands
from playlistgen.cli.window import has_display

if TYPE_CHECKING:
    from playlistgen.app.diagnostics import Checks


def register(commands: Commands) -> None:
    parser = commands.add("doctor", doctor, "check libVLC, the decoders, the model and the library")
    parser.add_argument(
        "--self-test", action="store_true", help="use every part once on generated songs, apart from your library"
    )


def _report(checks: "Checks") -> int:
    from playlistgen.app.diagnostics import examine

    well = True
    for finding in examine(checks):
        print(f"{'ok' if finding.well else 'PROBLEM':<8}{finding.subject:<10}{finding.detail}", flush=True)
        well &= finding.well
    return 0 if well else 1


def doctor(options: Namespace) -> int:
    from playlistgen.app.diagnostics import usual_checks

    if not options.self_test:
        return _report(usual_checks(options.library, options.model))
    from playlistgen.app.diagnostics import SelfTest
    from playlistgen.app.library import Library

    def window() -> str:
        from playlistgen.gui.shell import open_main_views

        return open_main_views(library, has_display())

    with (
        TemporaryDirectory(prefix="playlistgen-", ignore_cleanup_errors=True) as folder,
        Library(folder, options.model) as library,
    ):
        return _report(usual_checks(Path(folder), options.model) | SelfTest(library).checks() | {"Window": window})
