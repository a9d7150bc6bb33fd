"""evaluate."""

from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from playlistgen.cli.common import (
    Commands,
    ProgressLine,
    add_jobs,
    add_json,
    print_json,
    print_table,
    say,
    whole_number,
)


def register(commands: Commands) -> None:
    parser = commands.add("evaluate", evaluate, "measure the picks on a folder whose sub-folders are the labels")
    parser.add_argument("source", type=Path, metavar="FOLDER")
    parser.add_argument("--seed", type=whole_number(0, 2**31), default=0, help="the random seed (default 0)")
    add_jobs(parser)
    add_json(parser)


def _share(value: float | None) -> str:
    return "–" if value is None else f"{value:.3f}"


def evaluate(options: Namespace) -> None:
    from playlistgen.evaluation.libraries import analyse_folder
    from playlistgen.evaluation.picks import measure_picks

    progress = ProgressLine()
    data = analyse_folder(options.source, options.jobs, progress)
    progress.clear()
    say(f"Simulating listeners on {len(data.labels):,} songs, by sound alone.")
    *labels, overall = measure_picks(data, options.seed)
    if options.json:
        print_json({"overall": asdict(overall), "labels": [asdict(row) for row in labels]})
        return
    rows = [
        [row.label, str(row.songs)]
        + [_share(value) for value in (row.precision, row.precision_by_chance, row.skips, row.skips_on_shuffle)]
        for row in (*labels, overall)
    ]
    print_table([["label", "songs", "P@5", "chance", "skips", "shuffle"], *rows])
