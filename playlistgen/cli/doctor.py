"""doctor."""

from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from playlistgen.cli.common import Commands
from playlistgen.cli.window import has_display

if TYPE_CHECKING:
    from playlistgen.app.diagnostics.doctor import Checks


def register(commands: Commands) -> None:
    parser = commands.add("doctor", doctor, "check libVLC, the decoders, the model, the library and the desktop")
    parser.add_argument(
        "--self-test", action="store_true", help="use every part once on generated songs, apart from your library"
    )


def _report(checks: "Checks") -> int:
    from playlistgen.app.diagnostics.doctor import examine

    well = True
    for finding in examine(checks):
        verdict = "ok" if finding.well else "without" if finding.optional else "PROBLEM"
        print(f"{verdict:<8}{finding.subject:<10}{finding.detail}", flush=True)
        well &= finding.well or finding.optional
    return 0 if well else 1


def _desktop() -> str:
    from playlistgen.app.diagnostics.doctor import UnavailableError

    try:
        from playlistgen.gui.desktop.system import this_system
    except ImportError as error:  # a server needs none of Qt's system libraries
        raise UnavailableError(f"the window needs a library that is missing: {error}") from error
    try:
        return this_system().check()
    except ImportError:
        raise
    except Exception as error:  # each system's libraries have errors of their own
        raise UnavailableError(f"media keys work only in the window, since the system refused: {error}") from error


def doctor(options: Namespace) -> int:
    from playlistgen.app.diagnostics.doctor import usual_checks

    if not options.self_test:
        return _report(usual_checks(options.library, options.model) | {"Desktop": _desktop})
    from playlistgen.app.diagnostics.self_test import SelfTest
    from playlistgen.app.library.library import Library

    def plots() -> str:
        from playlistgen.evaluation.plots import draw_samples

        return draw_samples(library.data_folder)

    def window() -> str:
        from playlistgen.gui.shell.self_test import open_main_views

        return open_main_views(library, has_display())

    with (
        TemporaryDirectory(prefix="playlistgen-", ignore_cleanup_errors=True) as folder,
        Library(folder, options.model) as library,
    ):
        outer = {"Plots": plots, "Window": window, "Desktop": _desktop}
        return _report(usual_checks(Path(folder), options.model) | SelfTest(library).checks() | outer)
