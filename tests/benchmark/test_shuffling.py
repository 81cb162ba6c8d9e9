"""What a permutation and a subsample may change, and what they must keep."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import scipy

from aggmap.benchmark.perturb import training_set
from aggmap.benchmark.shuffling import shuffled_labels
from aggmap.benchmark.splits import make_splits
from aggmap.spec.cell import Perturbation, Task
from aggmap.spec.dataset import DatasetSpec
from aggmap.stats.permutations import permutation_test

TASK = Task("d", "strict", DatasetSpec())


@pytest.fixture
def patients(make_dataset):
    """60 patients of one to three samples, at three sites, of which one has no cases."""
    rng = np.random.default_rng(0)
    patient = np.repeat(np.arange(60), rng.integers(1, 4, 60))
    site = patient % 3
    labels = np.where((site > 0) & (patient % 2 == 0), "case", "control")
    dataset = make_dataset(len(patient), groups=patient.astype(str), batches=site.astype(str))
    return replace(dataset, labels=labels)


@pytest.mark.parametrize("key", ["batches", "folds"])
def test_whole_patients_swap_classes_within_their_site(patients, key):
    dataset = replace(patients, **{"batches": None, key: patients.batches})

    def by_site(labels):
        rows = set(zip(patients.groups, patients.batches, labels, strict=True))
        assert len(rows) == 60  # each patient has one class
        return Counter(row[1:] for row in rows)

    for seed in range(5):
        labels = shuffled_labels(dataset, seed)
        assert by_site(labels) == by_site(dataset.labels)
        assert (labels != dataset.labels).mean() > 0.1


def test_a_pair_keeps_one_sample_of_each_class(make_dataset):
    dataset = make_dataset(60, groups=(np.arange(60) // 2).astype(str))
    labels = shuffled_labels(dataset, 0)
    assert (labels[::2] != labels[1::2]).all() and 0.2 < (labels != dataset.labels).mean() < 0.8


def test_every_labelling_is_as_likely(make_dataset):
    dataset = make_dataset(4)
    counts = Counter(tuple(shuffled_labels(dataset, seed)) for seed in range(300))
    assert len(counts) == 6 and scipy.stats.chisquare([*counts.values()]).pvalue > 0.01


def test_the_p_value_counts_ties_and_the_true_labels():
    values = [0.1 + 0.2, 0.3, 0.9, 0.1, 0.2]
    scores = pd.DataFrame({"permutation": range(5), "metric": "roc_auc", "value": values})
    (row,) = permutation_test(scores).itertuples()
    assert (row.p_value, row.n_permutations, row.null_mean) == (3 / 5, 4, pytest.approx(0.375))


def test_subsamples_are_nested_whole_patients_of_the_training_part(patients):
    fold = make_splits(patients, TASK).outer[0]
    before = set()
    for share, n_cases, n_controls in [(0.01, 4, 4), (0.25, 4, 8), (0.5, 8, 16), (1, 16, 32)]:
        rows = training_set(patients, TASK, fold, Perturbation("subsample", share)).rows
        assert before < set(rows) <= set(fold.train)
        assert np.isin(patients.groups, patients.groups[rows]).sum() == len(rows)
        counts = pd.Series(patients.groups[rows]).groupby(patients.labels[rows]).nunique()
        assert counts.to_dict() == {"case": n_cases, "control": n_controls}
        before = set(rows)
