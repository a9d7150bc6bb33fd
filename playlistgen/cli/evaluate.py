"""evaluate."""

from argparse import Namespace
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from playlistgen.cli.common import (
    Commands,
    ProgressLine,
    add_jobs,
    add_json,
    open_library,
    print_json,
    print_table,
    say,
    whole_number,
)
from playlistgen.domain import NotFoundError, shown_path

if TYPE_CHECKING:
    from playlistgen.evaluation.libraries import LabelledSongs
    from playlistgen.evaluation.results import Report

_SEEDS = 10
_PLOT_SUFFIXES = (".png", ".svg", ".pdf")


def register(commands: Commands) -> None:
    parser = commands.add(
        "evaluate", evaluate, "measure the learning with real listening histories or simulated listeners"
    )
    parser.add_argument(
        "source",
        nargs="?",
        type=Path,
        metavar="SOURCE",
        help="a folder of listening histories, a folder whose sub-folders are the labels, or a CSV table of features "
        "with a label column; without one, your own history is replayed, and is not changed",
    )
    parser.add_argument(
        "--experiment",
        type=str.lower,
        choices=list(_EXPERIMENTS),
        help="picks: similar songs and stations (the default for a folder); map: two listeners who move songs; "
        "sittings: listeners who come back day after day; sorting: listeners who sort everything; "
        "groups: listeners who start a shelf or two; "
        "slides: Nürnberger and Stober's simulation (the default for a table); shelves: their HUClass and clustering; "
        "representations and tuning: Tables 3 and 4 of Mandel, Poliner and Ellis",
    )
    parser.add_argument("--other-artists", action="store_true", help="in picks, leave out songs by the seed's artist")
    parser.add_argument(
        "--songs", type=whole_number(100, 250_000), metavar="N", help="in sittings, blend the songs into so many"
    )
    parser.add_argument("--plot", type=Path, metavar="FILE", help="write a PNG, SVG or PDF too (not for map)")
    parser.add_argument("--seed", type=whole_number(0, 2**31), default=0, help="the first random seed (default 0)")
    add_jobs(parser)
    add_json(parser)


def evaluate(options: Namespace) -> None:
    from playlistgen.evaluation.histories import history_files
    from playlistgen.evaluation.libraries import analyse_folder, blend, read_table

    is_table = bool(options.source) and options.source.is_file()
    experiment = options.experiment or ("slides" if is_table else "picks")
    if options.plot and (experiment == "map" or options.plot.suffix.lower() not in _PLOT_SUFFIXES):
        options.usage_error("--plot takes a name ending in .png, .svg or .pdf, and the map experiment has no plot")
    if options.plot and not options.plot.parent.is_dir():
        raise NotFoundError(f"There is no folder at {shown_path(options.plot.parent)}.")
    if options.songs and experiment != "sittings":
        options.usage_error("--songs goes with --experiment sittings")
    if not options.source or (not options.experiment and history_files(options.source)):
        _histories(options)
        return
    progress = ProgressLine()
    data = (
        read_table(options.source)
        if is_table
        else analyse_folder(options.source, options.jobs, progress, options.model)
    )
    progress.clear()
    if options.songs:
        data = blend(data, options.songs)
    say(f"Simulating listeners on {len(data.labels):,} songs.")
    _EXPERIMENTS[experiment](data, options)


def _shares(*values: float | None) -> list[str]:
    return ["–" if value is None else f"{value:.3f}" for value in values]


def _show(report: "Report", options: Namespace) -> None:
    from playlistgen.evaluation.results import lines

    if options.json:
        print_json(
            {t: {r: {c: asdict(e) for c, e in row.items()} for r, row in rows.items()} for t, rows in report.items()}
        )
    else:
        print("\n\n".join("\n".join([title, *lines(table)]) for title, table in report.items()))
        say("± is half of the 95% confidence interval.")
    if options.plot:
        from playlistgen.evaluation.plots import plot_report

        plot_report(report, options.plot)


def _histories(options: Namespace) -> None:
    from playlistgen.evaluation.histories import history_files, measure_histories, own_history, read_history

    if options.experiment:
        options.usage_error("--experiment needs a SOURCE")
    if options.source:
        histories = [read_history(path, options.seed) for path in history_files(options.source)]
    else:
        with open_library(options) as library:
            histories = [own_history(library, options.seed)]
    say(f"Replaying {sum(len(history.songs) for history in histories):,} listens, which takes some minutes.")
    _show(measure_histories(histories, lambda name: say(f"Listener: {name}")), options)


def _picks(data: "LabelledSongs", options: Namespace) -> None:
    from playlistgen.evaluation.picks import LISTENERS, OVERALL, measure_picks, product, shuffle

    artists = [song.artist for song in data.songs] if options.other_artists else []
    with product(data, options.seed, artists) as method:
        table = measure_picks(method, data.labels, options.seed, LISTENERS)
    chance = measure_picks(shuffle(len(data.labels), options.seed, artists), data.labels, options.seed, LISTENERS)[
        OVERALL
    ]
    _show({"P@5, and the share of unwanted picks for four listeners": table | {"shuffle": chance}}, options)


def _sittings(data: "LabelledSongs", options: Namespace) -> None:
    from playlistgen.evaluation.sittings import measure_sittings

    _show(measure_sittings(data, range(options.seed, options.seed + _SEEDS), say), options)


def _shelves(data: "LabelledSongs", options: Namespace) -> None:
    from playlistgen.evaluation.shelving import DRAWS, measure_shelves

    _show(measure_shelves(data, range(options.seed, options.seed + DRAWS)), options)


def _sorting(data: "LabelledSongs", options: Namespace) -> None:
    from playlistgen.evaluation.sorting import measure_sorting

    _show(measure_sorting(data, range(options.seed, options.seed + _SEEDS)), options)


def _groups(data: "LabelledSongs", options: Namespace) -> None:
    from playlistgen.evaluation.groups import DRAWS, measure_groups

    _show(measure_groups(data, range(options.seed, options.seed + DRAWS)), options)


def _representations(data: "LabelledSongs", options: Namespace) -> None:
    from playlistgen.evaluation.representations import DRAWS, compare_representations

    _show(compare_representations(data, range(options.seed, options.seed + DRAWS)), options)


def _tuning(data: "LabelledSongs", options: Namespace) -> None:
    from playlistgen.evaluation.active import DRAWS, measure_tuning

    _show(measure_tuning(data, range(options.seed, options.seed + DRAWS)), options)


def _map(data: "LabelledSongs", options: Namespace) -> None:
    from playlistgen.evaluation.moves import simulate_listeners

    results = simulate_listeners(data, range(options.seed, options.seed + _SEEDS))
    if options.json:
        print_json([asdict(result) for result in results])
        return
    rows = [
        [f"{r.listener}: {r.method}", *_shares(r.before, r.after, r.standard_error), f"{r.seeds_better} of {r.seeds}"]
        for r in results
    ]
    print_table([["listener: method", "before", "after", "error", "better in"], *rows])


def _slides(data: "LabelledSongs", options: Namespace) -> None:
    from playlistgen.evaluation.moves import simulate_slides

    curves = simulate_slides(data, range(options.seed, options.seed + _SEEDS))
    shares = (0, 0.01, 0.02, 0.05)
    if options.json:
        print_json([asdict(curve) for curve in curves])
    else:
        rows = [[f"{curve.scenario}: {curve.method}", *_shares(*map(curve.at, shares))] for curve in curves]
        print_table([["agreement after moving", *(f"{share:.0%}" for share in shares)], *rows])
    if options.plot:
        from playlistgen.evaluation.plots import plot_agreement

        plot_agreement(curves, options.plot)
    else:
        say("Add --plot FILE.png for the curves.")


_EXPERIMENTS = {
    "picks": _picks,
    "sittings": _sittings,
    "map": _map,
    "sorting": _sorting,
    "groups": _groups,
    "slides": _slides,
    "shelves": _shelves,
    "representations": _representations,
    "tuning": _tuning,
}
