"""Means with confidence intervals, in tables."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import t as student


@dataclass(frozen=True)
class Estimate:
    mean: float
    margin: float  # half of the 95% confidence interval

    @classmethod
    def of(cls, samples: Sequence[float]) -> "Estimate":
        count = len(samples)
        margin = student.ppf(0.975, count - 1) * np.std(samples, ddof=1) / count**0.5 if count > 1 else 0
        return cls(float(np.mean(samples)), float(margin))

    def __str__(self) -> str:
        digits = 3 if abs(self.mean) <= 1 else 1
        return f"{self.mean:.{digits}f}" + (f" ±{self.margin:.{digits}f}" if self.margin else "")


Table = dict[str, dict[str, Estimate]]  # by row, then by column
Report = dict[str, Table]  # by title


class Tally:
    """Gathers samples for a table."""

    def __init__(self) -> None:
        self._samples: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))

    def add(self, row: str, values: Mapping[str, float]) -> None:
        for column, value in values.items():
            self._samples[row][column].append(float(value))

    def table(self) -> Table:
        return {row: {name: Estimate.of(own) for name, own in cells.items()} for row, cells in self._samples.items()}


def lines(table: Table) -> list[str]:
    columns = list(dict.fromkeys(name for cells in table.values() for name in cells))
    rows = [["", *columns], *([row, *(str(cells.get(name, "–")) for name in columns)] for row, cells in table.items())]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]) for first, *rest in rows]
