"""Files that list features: the ones to keep, or the group of each."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from aggmap.datasets.formats.registry import read_grid
from aggmap.datasets.formats.text import read_lines
from aggmap.datasets.parsing.grid import Grid, refuse_unsaved_formulas
from aggmap.datasets.parsing.names import clean_text
from aggmap.errors import InputError, listing
from aggmap.spec.dataset import Name

# Any other unknown first line is more likely a mistyped feature. "x" is R's header, "0" pandas'.
_HEADER = re.compile(r"(?i)feature|gene|protein|metabolite|probe|name|symbol|(\b|_)id$|^[x0]$")


def listed_features(path: Path, sheet: Name | None, features: pd.Index) -> list[str]:
    """The names in a file's last column, in its order. Its first row may be a header."""
    grid = read_grid(path, sheet)
    names = [row[-1] for row in _filled_cells(grid)]
    if grid.separator:
        # In a plain list, the comma of "1,5-AG" separates nothing.
        lines = [clean_text(line) for line in read_lines(path, sheet) if line.strip()]
        names = max(names, lines, key=lambda it: features.isin(it).sum())
    has_header = names[0] not in features and _HEADER.search(names[0])
    names = list(dict.fromkeys(names[1:] if has_header else names))
    if missing := [name for name in names if name not in features]:
        raise InputError(
            f"{path} lists {len(missing):,} features that the table lacks: {listing(missing)}. "
            "Correct or remove them."
        )
    if not names:
        raise InputError(f"{path} lists none of the table's features. Put one name on each line.")
    return names


def display_names(path: Path, sheet: Name | None, features: pd.Index) -> dict[str, str]:
    """From a file with features in one column and the names to show in the next."""
    pairs = (row[-2:] for row in _filled_cells(read_grid(path, sheet)) if len(row) > 1)
    if not (names := {feature: name for feature, name in pairs if feature in features}):
        raise InputError(
            f"{path} names none of the features {listing(features, 3)}. Give it two columns: "
            "the feature, and the name to show."
        )
    return names


def feature_groups(path: Path, sheet: Name | None, features: pd.Index) -> np.ndarray:
    """Each feature's group, from a file with features in one column and groups in the next."""
    group_of: dict[str, str] = {}
    for feature, group in (
        row[-2:] for row in _filled_cells(read_grid(path, sheet)) if len(row) > 1
    ):
        if feature in features and group_of.setdefault(feature, group) != group:
            raise InputError(f"{path} puts {feature!r} in two groups. Keep it in one.")
    if missing := [name for name in features if name not in group_of]:
        raise InputError(
            f"{path} gives no group for {len(missing):,} features: {listing(missing)}. It needs "
            "two columns, feature and group, and a row for every feature."
        )
    return np.array([group_of[name] for name in features])


def _filled_cells(grid: Grid) -> list[list[str]]:
    rows = ([cell for cell in grid.row(index) if cell] for index in range(grid.shape[0]))
    filled = [row for row in rows if row]
    refuse_unsaved_formulas((row[-1] for row in filled), grid.source)
    return filled or [[""]]
