"""results/reference/: the scores of the project's own long runs. Its README lists the tables."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from typing import Self

import pandas as pd
from pydantic import ValidationError

from aggmap.errors import InputError, listing
from aggmap.spec.provenance import DatasetRecord, Provenance
from aggmap.tsv import read_tsv, write_tsv

ORIGIN = ["run", "experiment"]
_CELL = ["experiment", "dataset", "method", "setting", "perturbation"]
_SUMMARY = ["metric", "mean", "ci_low", "ci_high"]
DECIMALS = 6


@dataclass(frozen=True)
class FinishedRun:
    """A results folder in which nothing is missing, made by code that was committed."""

    folder: Path
    provenance: Provenance

    @classmethod
    def load(cls, folder: Path) -> Self:
        if not (folder / "provenance.json").is_file():
            raise InputError(f"{folder} has no provenance.json. Name the folder of a finished run.")
        try:
            provenance = Provenance.load(folder)
        except ValidationError:
            raise InputError(f"{folder} was made by an earlier release. Run it again.") from None
        if missing := [gap.experiment for gap in provenance.missing]:
            raise InputError(f"{folder} lacks results of {listing(missing)}. Finish the run.")
        if not provenance.revision or provenance.revision.endswith("-dirty"):
            raise InputError(
                f"{folder} was made by code that no commit holds. Commit it, and run again."
            )
        return cls(folder, provenance)

    def table(self, name: str) -> pd.DataFrame | None:
        file = f"{name}.tsv"
        return read_tsv(self.folder / "tables" / file) if file in self.provenance.tables else None


@dataclass(frozen=True)
class Reference:
    """A folder of tables, whose rows name the run and the experiment that gave them."""

    folder: Path

    @classmethod
    def of(cls, project: Path) -> Self:
        return cls(project / "results" / "reference")

    def file(self, name: str) -> Path:
        return self.folder / f"{name}.tsv"

    def read(self, name: str) -> pd.DataFrame:
        """A table that is not stored yet has no rows."""
        file = self.file(name)
        return read_tsv(file) if file.exists() else pd.DataFrame(columns=ORIGIN)

    def write(self, name: str, table: pd.DataFrame) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        self.file(name).write_text(self.text(table), "utf-8", newline="")

    @staticmethod
    def text(table: pd.DataFrame) -> str:
        write_tsv(table.round(DECIMALS), buffer := StringIO())
        return buffer.getvalue()

    def add(self, run: FinishedRun, further: Mapping[str, list[pd.DataFrame]]) -> None:
        """Store the run's experiments in place of those that a run of its name left earlier.

        ``further`` holds the parts of more tables to store, each with a column ``experiment``.
        """
        name, tables = run.provenance.name, {**_stored_tables(run), **further}
        names = [each.name for each in run.provenance.experiments]
        earlier = self.read("experiments").reindex(columns=[*ORIGIN, "copy_of"])
        # The copies for further seeds go with their experiment, also those that are run no more.
        names += list(
            earlier["experiment"][(earlier["run"] == name) & earlier["copy_of"].isin(names)]
        )
        for table, parts in tables.items():
            stored = self.read(table)
            kept = stored[~((stored["run"] == name) & stored["experiment"].isin(names))]
            filled = [it for it in (kept, *(part.assign(run=name) for part in parts)) if len(it)]
            rows = pd.concat(filled) if filled else kept
            self.write(table, rows[[*ORIGIN, *rows.columns.drop(ORIGIN)]])


def _stored_tables(run: FinishedRun) -> dict[str, list[pd.DataFrame]]:
    scores = run.table("scores")
    folds = [] if scores is None else [_by_fold(scores)]
    return {
        "experiments": [_experiments(run.provenance, scores)],
        "cells": [
            cell_rows(each.datasets, run.provenance.method_titles).assign(experiment=each.name)
            for each in run.provenance.experiments
        ],
        "scores": folds,
        "summary": list(_summaries(run)),
    }


def _experiments(provenance: Provenance, scores: pd.DataFrame | None) -> pd.DataFrame:
    seconds = {}
    if scores is not None:
        folds = scores.drop_duplicates([*_CELL, "repeat", "fold"])
        seconds = folds.groupby("experiment")["fit_seconds"].sum().round().to_dict()
    return pd.DataFrame(
        {"experiment": each.name, "copy_of": each.copy_of}
        | {"protocol": each.protocol, "cut_down": each.cut_down}
        | {"cpu_seconds": seconds.get(each.name)}
        | {key: getattr(provenance, key) for key in ("revision", "processor", "created")}
        for each in provenance.experiments
    )


def cell_rows(datasets: Iterable[DatasetRecord], titles: Mapping[str, str]) -> pd.DataFrame:
    """Each cell with its keys, and what a leaderboard says of its method and its dataset."""
    return pd.DataFrame(
        {"dataset": dataset.id}
        | cell.model_dump()
        | {"settings": json.dumps(cell.settings, sort_keys=True), "title": titles[cell.method]}
        | {"omics": dataset.entry.get("omics") or "", "family": dataset.family}
        | {"n_features": dataset.n_features}
        for dataset in datasets
        for cell in dataset.cells
    )


def _by_fold(scores: pd.DataFrame) -> pd.DataFrame:
    """A row for each fold, with a column for each metric."""
    fold = [*_CELL, "repeat", "fold"]
    fits = scores.drop(columns=["protocol", "cut_down", "metric", "value"]).drop_duplicates(fold)
    return fits.join(scores.pivot(index=fold, columns="metric", values="value"), on=fold)


def _summaries(run: FinishedRun) -> Iterator[pd.DataFrame]:
    """The comparison and the studies, told apart by ``study`` and ``level``."""
    columns = {name: study.column for name, study in run.provenance.studies.items() if study.column}
    for study, column in {"": None, **columns}.items():
        if (rows := run.table(study or "summary")) is not None:
            rows = rows.assign(study=study, level=rows[column].astype(str) if column else "")
            yield rows[["experiment", "dataset", "method", "study", "level", *_SUMMARY]]
