"""Each sample gets its own label, and only real classes are trained on."""

import numpy as np
import pandas as pd
import pytest

from aggmap.errors import InputError

N = 12
SHUFFLED = np.random.default_rng(0).permutation(N) + 1


@pytest.fixture
def numbered():
    """Samples 1 to N, of which the even ones are cases."""
    values = np.random.default_rng(0).random((N, 3))
    return pd.DataFrame(values, pd.RangeIndex(1, N + 1, name="sample"), ["x", "y", "z"])


def label_file(first, name, numbers=range(1, N + 1)):
    rows = [
        f"{number},{'case' if id % 2 == 0 else 'control'},{id}"
        for number, id in zip(numbers, SHUFFLED, strict=True)
    ]
    return "\n".join([f"{first},diagnosis,{name}", *rows])


@pytest.mark.parametrize("first", ["", "No", "#", "S.No.", "index", "X", "Unnamed: 0"])
@pytest.mark.parametrize("name", ["mouse", "sample_id"])
def test_row_numbers_before_the_ids_are_passed_over(read, numbered, first, name):
    dataset = read(table=numbered.T.rename_axis("gene"), labels=label_file(first, name))
    assert dataset.codes.tolist() == [0, 1] * (N // 2)


def test_row_numbers_before_the_tables_own_ids_are_passed_over(read, numbered):
    table = numbered.loc[SHUFFLED].reset_index().set_axis(pd.RangeIndex(1, N + 1, name="No"))
    dataset = read(table=table, labels=label_file("No", "sample"))
    assert list(dataset.table) == ["x", "y", "z"]
    assert dataset.codes.tolist() == (1 - SHUFFLED % 2).tolist()


@pytest.mark.parametrize(
    ("first", "name", "numbers"),
    [
        ("", "tube", range(1, N + 1)),
        ("", "tube", range(N, 0, -1)),  # sorted in R
        ("Entry", "tube", range(1, N + 1)),
        ("ID", "sample_id", range(1, N + 1)),
    ],
)
def test_two_columns_that_could_be_the_ids_need_the_key(read, numbered, first, name, numbers):
    files = {"table": numbered, "labels": label_file(first, name, numbers), "samples_in": "rows"}
    with pytest.raises(InputError, match="`id"):
        read(**files)
    assert read(**files, id=name).codes.tolist() == [0, 1] * (N // 2)


def test_a_typo_among_the_ids_does_not_hand_the_join_to_a_running_number(read, numbered):
    with pytest.raises(InputError, match="both 'Entry' and 'tube'"):
        read(table=numbered, labels=label_file("Entry", "tube") + "00")


def test_advice_does_not_lead_to_the_row_numbers(read, numbered):
    labels = pd.DataFrame({"No": range(1, N + 1), "tube": SHUFFLED, "diagnosis": "a"})
    with pytest.raises(InputError, match="under 'No', 'tube': name the ids"):
        read(table=numbered, labels=labels.add_prefix("name", axis=0), samples_in="rows")


def test_numbers_that_are_the_ids_stay_so(read, numbered):
    in_file_order = (1 - SHUFFLED % 2).tolist()
    assert read(table=numbered, labels=label_file("sample", "rank")).codes.tolist() == in_file_order
    dataset = read(table=numbered, labels=label_file("", "rank"), id="column 1")
    assert dataset.codes.tolist() == in_file_order


@pytest.fixture
def labelled(read, numbered):
    return lambda labels, **entry: read(
        table=numbered.assign(diagnosis=np.resize(labels, N)), **entry
    )


@pytest.mark.parametrize(
    "word",
    [
        *("NA", "n/a", "#N/A", "NaN", "NULL", "-", "?", "'--", "Unknown", "not provided"),
        *("[Not Available]", "Not_Reported", "missing: control sample", "-666", "-666.0"),
    ],
)
def test_words_for_no_label_are_no_class_unless_listed(labelled, word):
    dataset = labelled(["a", "b", word])
    assert (dataset.classes, len(dataset.table)) == (("a", "b"), 8)
    assert f"4 samples labelled {word!r}" in dataset.notes[0]
    assert labelled(["a", "b", word], classes=[word, "a"]).classes == (word, "a")


def test_a_pattern_does_not_make_a_class_of_no_label(labelled):
    labels = ["a 1", "b 1", "not provided", "NA 2"]
    assert labelled(labels, label_pattern=r"^\w+").classes == ("a", "b")


def test_none_is_a_class_and_is_pointed_out_among_several(labelled):
    dataset = labelled(["mild", "None", "severe"])
    assert dataset.classes == ("None", "mild", "severe")
    assert "'None' is taken as a class" in dataset.warnings[0]


@pytest.mark.parametrize(
    "classes",
    [
        ("control", "case"),
        ("Healthy", "Cancer"),
        ("Solid Tissue Normal", "Primary Tumor"),
        ("normal", "abnormal"),
        ("healthy", "disease control"),
        ("healthy", "Non-healthy"),
        ("CTRL", "AD"),
        ("CN", "AD"),
        ("HealthyControl", "Crohn"),
        ("Control1", "AD"),
        ("non-tumor", "Carcinoma"),
        ("non-COVID-19", "COVID"),
        ("NC", "AD"),
        ("CN low", "CN high"),
        ("Recurrence-free", "Recurrence"),
        ("wild-type", "mutant"),
        ("untreated", "treated"),
        ("non-COVID", "COVID"),
        ("nondiabetic", "diabetic"),
        ("low risk", "high risk"),
        ("ER-", "ER+"),
        ("-", "+"),
        ("none", "aspirin"),
        ("luminal", "triple negative"),
        ("control", "10", "20"),
    ],
)
def test_the_reference_class_comes_first(labelled, classes):
    assert labelled(classes[::-1]).classes == classes
    assert labelled(classes, classes=classes[::-1]).classes == classes[::-1]
