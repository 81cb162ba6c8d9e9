import numpy as np
import pandas as pd
import pytest

from aggmap.benchmark.exchange import export_fold, read_probabilities
from aggmap.benchmark.splits import make_splits
from aggmap.errors import InputError
from aggmap.spec.cell import Cell, Task
from aggmap.spec.dataset import DatasetSpec
from aggmap.spec.method import Method

TASK = Task("toy", "strict", DatasetSpec())


@pytest.fixture
def dataset(make_dataset):
    return make_dataset()


@pytest.fixture
def fold(dataset):
    return make_splits(dataset, TASK).outer[0]


@pytest.fixture
def answer(dataset, fold):
    case = np.linspace(0, 1, len(fold.test))
    return pd.DataFrame(
        {"case": case, "sample": dataset.table.index[fold.test], "control": 1 - case}
    )


def test_exported_tables_hold_no_test_label_and_use_training_statistics(dataset, fold):
    tables, _ = export_fold(Cell(TASK, "mine", Method(rule="mine.smk", scale=True)), dataset, fold)
    training, test = dataset.table.iloc[fold.train], dataset.table.iloc[fold.test]
    assert (
        list(tables["labels"]["sample"]) == list(tables["train"]["sample"]) == list(training.index)
    )
    assert list(tables["test"]) == ["sample", *dataset.table]
    expected = (test - training.mean()) / training.std(ddof=0)
    np.testing.assert_allclose(
        tables["test"].set_index("sample").loc[test.index], expected, atol=1e-5
    )


def test_rows_and_columns_are_matched_by_name(dataset, fold, answer, tmp_path):
    answer[::-1].to_csv(tmp_path / "p.tsv", sep="\t", index=False)
    probabilities = read_probabilities(tmp_path / "p.tsv", dataset, fold)
    np.testing.assert_allclose(probabilities, answer[["control", "case"]])


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda table: table[1:], "lacks '0"),
        (lambda table: pd.concat([table, table[:1]]), "repeats"),
        (lambda table: table.rename(columns={"case": "X1"}), "but no 'case'"),
        (lambda table: table.assign(case="NA"), "missing or infinite"),
        (lambda table: table.assign(case=3.0), "do not add up to 1"),
        (lambda table: pd.DataFrame(), "cannot be read"),
    ],
)
def test_a_faulty_answer_is_refused(dataset, fold, answer, tmp_path, spoil, message):
    spoil(answer).to_csv(tmp_path / "p.tsv", sep="\t", index=False)
    with pytest.raises(InputError, match=message):
        read_probabilities(tmp_path / "p.tsv", dataset, fold)
