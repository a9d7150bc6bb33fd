"""Plots of the experiments."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from playlistgen.evaluation.moves import Curve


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
