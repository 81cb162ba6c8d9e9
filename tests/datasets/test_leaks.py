"""Repeated patients, bookkeeping columns and test sets that would make a score meaningless."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_digits, load_iris, load_wine
from sklearn.metrics import roc_auc_score

from aggmap.errors import InputError

CODES = np.arange(60) % 2
PATIENTS = [f"P{number // 3}" for number in range(60)]


@pytest.fixture
def noise():
    values = np.random.default_rng(0).normal(size=(60, 300)).round(2)
    table = pd.DataFrame(values).add_prefix("s", axis=0).add_prefix("g")
    return table.assign(diagnosis=np.where(CODES, "case", "control"))


@pytest.mark.parametrize(
    "name",
    [
        "patient",
        "Patients",
        "PID",
        "PatientID",
        "host_subject_id",
        "Donor No.",
        "case_id",
        "USUBJID",
        "mouse",
    ],
)
def test_a_repeating_patient_column_needs_an_answer(read, noise, name):
    labels = noise[["diagnosis"]].assign(**{name: PATIENTS})
    files = {"table": noise[["g0", "g1"]], "labels": labels}
    with pytest.raises(InputError, match=f"'{name}' has 20 values among 60.*`group: false`"):
        read(**files)
    assert list(read(**files, group=name).groups) == PATIENTS
    assert read(**files, group=False).groups is None


def test_dropping_the_patients_or_giving_folds_is_no_answer(read, noise):
    table = noise.assign(patient=PATIENTS, part=np.arange(60) % 5)
    for entry in ({"drop": ["patient", "part"]}, {"drop": "patient", "folds": "part"}):
        for lying in (table, table.T):
            with pytest.raises(InputError, match="`group: 'patient'`"):
                read(table=lying, **entry)


def test_patients_repeat_across_the_rows_that_labels_are_joined_on(read, noise):
    labels = noise[["diagnosis"]].assign(patient=PATIENTS).add_prefix("b", axis=0)
    with pytest.raises(InputError, match="`group: 'patient'`"):
        read(table=noise[["g0"]].assign(biopsy=labels.index), labels=labels, join_on="biopsy")


def test_what_repeats_harmlessly_is_not_asked_about(read, noise):
    labels = noise[["diagnosis"]].assign(
        patient=PATIENTS,
        visit=np.arange(60) % 3,
        patient_age=np.arange(60) // 2,
        donor=["unknown"] * 30 + [f"D{number}" for number in range(30)],
    )
    assert read(table=noise[["g0", "g1"]], labels=labels, where={"visit": 0}).groups is None


@pytest.mark.parametrize(
    "name", ["MRN", "Record No", "plate", "PlateID", "run_order", "Injection Order", "seq.batch"]
)
def test_bookkeeping_is_refused_by_name(read, noise, name):
    with pytest.raises(InputError, match=f"'{name}' is unnamed, or named like"):
        read(table=noise.assign(**{name: noise["g0"].rank() * 7}))


def test_measurements_with_similar_names_are_not(read, noise):
    names = ["platelets", "RUNX1", "CHIP", "PID1", "MRNIP", "growth plate", "BATF", "MS4A1"]
    table = noise.rename(columns=dict(zip(noise, names, strict=False)))
    assert list(read(table=table).table)[: len(names)] == names


def leak(kind):
    rng = np.random.default_rng(1)
    ranges = 1000 * CODES + rng.integers(1000, size=60)
    return {
        "ranges": ranges,
        "reversed, with errors": -(CODES + rng.normal(0, 0.3, 60)),
        "with gaps": np.where(rng.random(60) < 0.25, np.nan, ranges),
        "measured only in cases": np.where(CODES, rng.normal(size=60), np.nan),
    }[kind]


@pytest.mark.parametrize(
    "kind", ["ranges", "reversed, with errors", "with gaps", "measured only in cases"]
)
def test_a_lone_separating_column_is_pointed_out_but_stays(read, noise, kind):
    dataset = read(table=noise.assign(v7=leak(kind)))
    (warning,) = dataset.warnings
    assert warning.startswith("'v7' alone nearly separates") and "v7" in dataset.table
    assert not read(table=noise.assign(v7=leak(kind)), keep="v7").warnings


def test_the_warning_gives_the_columns_auc(read, noise):
    column = leak("reversed, with errors").round(1)
    (warning,) = read(table=noise.assign(v7=column)).warnings
    assert f"ROC-AUC {roc_auc_score(CODES, -column):.2f}" in warning


def test_two_leaks_and_three_classes(read, noise):
    codes = np.arange(60) % 3
    table = noise.assign(diagnosis=codes, a=noise["g0"] + 9 * codes, b=noise["g1"] - 9 * codes)
    assert read(table=table).warnings[0].startswith("'a', 'b' each alone")


def test_luck_and_families_of_markers_are_not_pointed_out(read, noise):
    assert not read(table=noise[:8]).warnings  # among 300, some column is perfect
    noise.iloc[:, :8] += 3 * CODES[:, None]
    assert not read(table=noise).warnings


@pytest.mark.parametrize("load", [load_breast_cancer, load_digits, load_iris, load_wine])
def test_real_strong_markers_are_not_pointed_out(read, load):
    table = load(as_frame=True).frame.add_prefix("s", axis=0)
    assert not read(table=table, label="target").warnings


def test_some_test_set_must_have_two_classes(read, noise):
    table = noise.assign(part=np.arange(60) % 4)
    with pytest.raises(InputError, match="only the class 'case' and no sample of 'control'"):
        read(table=table, test={"column": "part", "value": 1})
    for key in ("folds", "leave_out"):
        with pytest.raises(InputError, match="each test set under 'part' has only one class"):
            read(table=table, **{key: "part"})
    assert read(table=table.replace({"part": {1: 0}}), leave_out="part").design == "cohorts"
