"""GEO series matrix files: lines that describe the samples, then a table of probes."""

import csv
from collections import defaultdict
from collections.abc import Mapping
from itertools import chain, count

import numpy as np
import pandas as pd

from aggmap.datasets.formats.text import split_cells
from aggmap.datasets.parsing.names import clean_text
from aggmap.datasets.parsing.sheet import Sheet
from aggmap.errors import InputError

Metadata = dict[str, dict[str, str]]  # by name, then by sample

_BEGIN, _END = "!series_matrix_table_begin", "!series_matrix_table_end"


def is_series_matrix(lines: list[str]) -> bool:
    return lines[0].lstrip('"').startswith(("!Series_", "!Sample_"))


def read_series_matrix(source: str, lines: list[str]) -> Sheet:
    """The values, with each sample's characteristics and other descriptions as metadata."""
    # A spreadsheet program pads every line with tabs.
    marks = [line[:50].strip('"\t ') for line in lines]
    if _BEGIN not in marks or _END not in marks:
        raise InputError(f"{source} ends before its table does. Download it again.")
    begin, end = marks.index(_BEGIN), marks.index(_END)
    above = [next(csv.reader([line], delimiter="\t")) or [""] for line in lines[:begin]]
    grid = split_cells(source, lines[begin + 1 : end], "\t")
    header = [name for name in grid.row(0) if name]
    if (grid.widths < len(header)).any() or grid.filled()[:, len(header) :].any():
        raise InputError(f"{source}: the rows of its table differ in length. Download it again.")
    rows = pd.Series(np.arange(1, grid.shape[0]) * grid.shape[1])
    columns = pd.Series(np.arange(len(header)), header)
    return Sheet(grid, rows, columns, "columns", _metadata(above, columns.index[1:]), dialect="geo")


def _metadata(rows: list[list[str]], samples: pd.Index) -> pd.DataFrame:
    """Each characteristic and each ``!Sample_`` line, under a name of its own."""
    lines: Metadata = defaultdict(dict)
    channels: defaultdict[str, Metadata] = defaultdict(lambda: defaultdict(dict))
    for name, *cells in rows:
        if not name.startswith("!Sample_"):
            continue
        name = name.removeprefix("!Sample_")
        for sample, cell in zip(samples, cells, strict=False):
            # A sample that lacks one characteristic has the others on earlier lines.
            key, colon, value = cell.partition(":")
            if colon and name.startswith("characteristics"):
                _add(channels[name.removeprefix("characteristics")], key, sample, value)
            else:
                _add(lines, name, sample, cell)

    metadata = _characteristics(channels)
    taken = {key.casefold() for key in metadata}
    for name, values in lines.items():
        metadata[f"Sample_{name}" if name.casefold() in taken else name] = values
    return pd.DataFrame(metadata, samples, dtype=str).fillna("")


def _add(metadata: Metadata, key: str, sample: str, value: str) -> None:
    """A sample's second value for "treatment" goes under "treatment (2)"."""
    key = clean_text(key)
    names = chain([key], (f"{key} ({number})" for number in count(2)))
    metadata[next(name for name in names if sample not in metadata[name])][sample] = clean_text(
        value
    )


def _characteristics(channels: Mapping[str, Metadata]) -> Metadata:
    """With two channels each key gets its suffix, "_ch2". The bare key stays if that is clear."""
    metadata: Metadata = {}
    for key in dict.fromkeys(key for channel in channels.values() for key in channel):
        versions = {suffix: channel[key] for suffix, channel in channels.items() if key in channel}
        # A channel that is the same for all samples is the common reference.
        varying = [values for values in versions.values() if len(set(values.values())) > 1]
        first, *others = varying or versions.values()
        if not varying or all(other == first for other in others):
            metadata[key] = first
        if len(channels) > 1:
            metadata |= {key + suffix: values for suffix, values in versions.items()}
    return metadata
