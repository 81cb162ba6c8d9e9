"""The keys ``covariates`` and ``batch``."""

import numpy as np
import pandas as pd
import pytest

from aggmap.datasets.record import Dataset
from aggmap.errors import InputError

AGES = 50.0 + np.arange(40) % 13


@pytest.fixture
def table():
    values = np.random.default_rng(0).normal(size=(40, 4)).round(2)
    return pd.DataFrame(values).add_prefix("s", axis=0).add_prefix("g")


@pytest.fixture
def facts(table):
    columns = {
        "diagnosis": ["control", "case"] * 20,
        "age": AGES,
        "smoking": ["None", "Heavy", "heavy", "unknown"] * 10,
        "site": ["Kiel"] * 10 + ["Lund"] * 30,
    }
    return pd.DataFrame(columns, table.index)


def test_they_come_from_either_file_and_are_never_features(read, table, facts, tmp_path):
    files = {"table": table.join(facts["age"]), "labels": facts.drop(columns="age").iloc[::-1]}
    read(**files, covariates=["age", "smoking"], batch="site").save(tmp_path / "saved")
    dataset = Dataset.load(tmp_path / "saved")
    assert list(dataset.table) == list(table)
    assert list(dataset.batches) == list(facts["site"])
    assert list(dataset.covariates.index) == list(table.index)
    assert list(dataset.covariates["age"]) == list(AGES)
    assert list(dataset.covariates["smoking"].fillna("?")) == ["None", "Heavy", "Heavy", "?"] * 10
    assert "The covariate 'smoking' is unknown for 10 of the samples." in dataset.notes
    assert dataset.groups is None, "people of one age and habit are no duplicates"


@pytest.mark.parametrize(("other", "expected"), [(60, np.nan), (-3, -9)])
def test_a_code_for_unknown_is_a_value_among_other_negative_numbers(
    read, table, facts, other, expected
):
    facts.loc[["s0", "s1"], "age"] = -9, other
    ages = read(table=table, labels=facts, covariates="age").covariates["age"]
    np.testing.assert_equal(ages["s0"], expected)


@pytest.mark.parametrize(
    ("key", "values", "message"),
    [
        ("covariates", [*AGES[1:], ">89"], "holds numbers, but also '>89' .sample 's39'"),
        ("covariates", [f"day {number}" for number in range(40)], "40 different texts"),
        ("covariates", ["f", ""] * 20, "does not vary"),
        ("batch", ["a", "b", "a", ""] * 10, "is missing for 's3'"),
        ("batch", ["a"] * 40, "two or more batches"),
        ("batch", [f"run {number}" for number in range(40)], "two or more batches"),
    ],
)
def test_unusable_columns_are_refused(read, table, facts, key, values, message):
    with pytest.raises(InputError, match=message):
        read(table=table, labels=facts.assign(odd=values), **{key: "odd"})


def test_the_label_is_no_covariate(read, table, facts):
    with pytest.raises(InputError, match="which is the label"):
        read(table=table, labels=facts, covariates=["age", "Diagnosis"])
