"""Plots of the experiments."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from playlistgen.evaluation.moves import Curve
from playlistgen.evaluation.results import Estimate, Report


def plot_agreement(curves: Sequence[Curve], path: Path) -> None:
    scenarios = list(dict.fromkeys(curve.scenario for curve in curves))
    figure = Figure((12, 3.8), layout="constrained")
    panels = figure.subplots(1, len(scenarios), sharey=True, squeeze=False)[0]
    for scenario, panel in zip(scenarios, panels, strict=True):
        for curve in curves:
            if curve.scenario == scenario:
                panel.plot(curve.shares_moved, curve.agreement, label=curve.method)
        panel.axvline(0.01, color="grey", linestyle=":")
        panel.set(title=f"Scenario {scenario}", xlabel="Share of songs moved")
        panel.title.set_fontsize(10)
        panel.xaxis.set_major_formatter(PercentFormatter(1, 0))
        panel.grid(alpha=0.25)
    panels[0].set(ylabel="Agreement on unmoved songs", ylim=(None, 1))
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False)
    figure.savefig(path, dpi=100)


def plot_report(report: Report, path: Path) -> None:
    """A panel for each table: curves if its columns are numbers, and otherwise bars for the columns that are shares."""
    figure = Figure((10, 4.5 * len(report)), layout="constrained")
    for (title, table), panel in zip(report.items(), figure.subplots(len(report), squeeze=False)[:, 0], strict=True):
        columns = list(dict.fromkeys(name for cells in table.values() for name in cells))
        shares = [name for name in columns if all(cells[name].mean <= 1 for cells in table.values() if name in cells)]
        for number, (row, cells) in enumerate(table.items()):
            shown = [name for name in shares if name in cells]
            means = [cells[name].mean for name in shown]
            margins = [cells[name].margin for name in shown]
            text = row.strip().replace("$", r"\$")
            if columns[0].isdecimal():
                style = {
                    "linestyle": ":" if "," in row else "-",
                    "color": f"C{sum(',' not in r for r in list(table)[: number + 1]) - 1}",
                }
                panel.errorbar(list(map(int, shown)), means, margins, label=text, capsize=2, **style)
            else:
                width = 0.8 / len(table)
                places = [shares.index(name) - 0.4 + width * (number + 0.5) for name in shown]
                panel.bar(places, means, width, yerr=margins, label=text)
                panel.set_xticks(range(len(shares)), shares)
        panel.set_title(title)
        panel.grid(axis="y", alpha=0.25)
        panel.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    figure.savefig(path, dpi=100)


def draw_samples(folder: Path) -> str:
    """For the self-test, since an installer carries only a part of matplotlib."""
    tables = {"Bars": {"Ünï": {"Share": Estimate(0.5, 0.1)}}, "Curves": {"One": {"1": Estimate(0.5, 0.1)}}}
    for suffix in (".png", ".svg", ".pdf"):
        plot_report(tables, folder / f"plot{suffix}")
    return "a PNG, an SVG and a PDF were drawn"
