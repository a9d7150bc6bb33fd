"""A table of ready-made features, such as GTZAN's: a header, numeric columns, and one called `label`."""

import csv
import math
import re
from itertools import groupby
from pathlib import Path

import numpy as np

from playlistgen.domain import Facet, InputError, one_line, shown_path
from playlistgen.evaluation.libraries import LabelledSongs

LARGEST_TABLE_BYTES = 200 * 2**20
_NOT_FEATURES = {"filename", "length", "label", ""}


def _facet_of(column: str) -> str:
    """`mfcc3_mean` is one of "mfcc mean", and `rms_mean` and `rms_var` are "rms"."""
    if re.search(r"\d", column):
        return re.sub(r"[\d_]+", " ", column).strip() or "features"
    return re.sub(r"_(mean|var)$", "", column).replace("_", " ")


def _read_rows(path: Path) -> list[tuple[int, list[str]]]:
    name = shown_path(path)
    if path.stat().st_size > LARGEST_TABLE_BYTES:
        raise InputError(f"{name} is larger than the limit of {LARGEST_TABLE_BYTES // 2**20} MB.")
    try:
        lines = path.read_text("utf-8-sig").splitlines()
        header = next(
            (n for n, line in enumerate(lines) if re.search(r"(?i)(^|[,;\t])\W*label\W*($|[,;\t])", line)), None
        )
        if header is None:
            raise InputError(f"{name} has no column called “label”.")
        rows = csv.reader(lines[header:], delimiter=max(",;\t", key=lines[header].count), skipinitialspace=True)
        return [(header + rows.line_num, [cell.strip() for cell in row]) for row in rows if "".join(row).strip()]
    except (UnicodeDecodeError, csv.Error) as error:
        raise InputError(f"{name} is not a CSV file in UTF-8: {error}") from error


def read_table(path: Path) -> LabelledSongs:
    """Rows with the same features are kept once."""
    (_, header), *rows = _read_rows(path)
    header = [name.lower() for name in header]
    columns = sorted((_facet_of(name), place) for place, name in enumerate(header) if name not in _NOT_FEATURES)
    label_of: dict[tuple[float, ...], str] = {}
    for line, row in rows:
        row = row + [""] * (len(header) - len(row))
        where = f"{shown_path(path)}, line {line}"
        if any(row[len(header) :]) or not row[header.index("label")]:
            raise InputError(f"{where}: the row has no label, or more cells than the header.")
        values = []
        for _, place in columns:
            try:
                values.append(float(row[place]))
            except ValueError:
                values.append(math.nan)
            if not abs(values[-1]) < 1e30:
                raise InputError(
                    f"{where}: “{one_line(row[place])}” under {one_line(header[place])} is not a number like 1.5."
                )
        label_of.setdefault(tuple(values), one_line(row[header.index("label")]).lower())
    if not columns or len(set(label_of.values())) < 2:
        raise InputError(f"{shown_path(path)} needs numeric columns, and rows with at least two labels.")
    facets = [Facet(name, len(list(group))) for name, group in groupby(name for name, _ in columns)]
    return LabelledSongs(np.array(list(label_of), np.float32), facets, list(label_of.values()))
