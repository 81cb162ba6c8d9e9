"""The Metabolomics Workbench's mwTab: sections that describe a study, around one table."""

import re
from collections import defaultdict
from dataclasses import replace

import pandas as pd

from aggmap.datasets.formats.text import split_cells
from aggmap.datasets.parsing.header import find_table
from aggmap.datasets.parsing.names import clean_text
from aggmap.datasets.parsing.sheet import Sheet
from aggmap.errors import InputError

_MARKER = re.compile(r"(MS_METABOLITE|NMR_METABOLITE|NMR_BINNED)_DATA_(START|END)\s*$")


def is_mwtab(lines: list[str]) -> bool:
    return lines[0].startswith("#METABOLOMICS WORKBENCH")


def read_mwtab(source: str, lines: list[str]) -> Sheet:
    """The values, with each sample's subject and factors as metadata."""
    markers = [number for number, line in enumerate(lines) if _MARKER.match(line)]
    if len(markers) < 2:
        raise InputError(
            f"{source} has no table between MS_METABOLITE_DATA_START and MS_METABOLITE_DATA_END. "
            "Download it again or, for an untargeted study, name its results file under `table`."
        )
    start, end = markers[:2]
    # Blank lines keep each row's number, for messages.
    table = ["" if line.startswith("Factors\t") else line for line in lines[start + 1 : end]]
    grid = split_cells(source, [""] * (start + 1) + table, "\t")
    sheet = find_table(grid, header=start + 1)
    return replace(sheet, samples_in="columns", metadata=_metadata(lines[:start]), dialect="mwtab")


def _metadata(lines: list[str]) -> pd.DataFrame:
    """``Subject``, ``Factors`` as written, each factor, and each further item."""
    samples: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for line in lines:
        if line.startswith("SUBJECT_SAMPLE_FACTORS"):
            _, subject, sample, factors, further, *_ = map(
                clean_text, (line + "\t" * 4).split("\t")
            )
            pairs = [it.partition("=") for it in further.split(";")]
            pairs += [it.partition(":") for it in factors.split("|")]
            samples[sample] = {name.strip(): value.strip() for name, mark, value in pairs if mark}
            samples[sample] |= {"Factors": factors, "Subject": subject.strip("-")}
    return pd.DataFrame.from_dict(samples, "index", dtype=str).fillna("")
