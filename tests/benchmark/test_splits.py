import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import KFold

from aggmap.benchmark.perturb import training_set
from aggmap.benchmark.splits import load_split_data, make_splits
from aggmap.errors import InputError
from aggmap.folds import assign_folds
from aggmap.spec.cell import Perturbation, Splitting, Task
from aggmap.spec.dataset import DatasetSpec


def task(seed=0, **splitting):
    return Task("toy", "strict", DatasetSpec(table="toy.csv"), Splitting(**splitting), seed)


@given(st.lists(st.integers(5, 30), min_size=2, max_size=4), st.integers(2, 5), st.integers(0, 99))
def test_dealing_spreads_each_class_evenly_and_keeps_units_whole(sizes, n_folds, seed):
    unit_codes = np.repeat(range(len(sizes)), sizes)
    copies = np.random.default_rng(seed).integers(1, 4, len(unit_codes))
    units = np.repeat(range(len(unit_codes)), copies)
    folds = assign_folds(unit_codes[units], units, n_folds, seed)

    assert len(set(zip(units, folds, strict=True))) == len(unit_codes)
    for code in range(len(sizes)):
        counts = [
            len(set(units[(folds == k) & (unit_codes[units] == code)])) for k in range(n_folds)
        ]
        assert max(counts) - min(counts) <= 1


def test_a_patient_is_never_on_both_sides_of_an_outer_or_inner_fold(make_dataset):
    dataset = make_dataset(groups=np.array([f"p{i // 3}" for i in range(60)]))
    splits = make_splits(dataset, task(repeats=2))
    for fold in splits.outer:
        assert not set(dataset.groups[fold.train]) & set(dataset.groups[fold.test])
        patients = dataset.groups[fold.train]
        assert len(set(zip(patients, fold.inner, strict=True))) == len(set(patients))
    for repeat in (0, 1):
        tested = np.concatenate([fold.test for fold in splits.outer if fold.repeat == repeat])
        assert sorted(tested) == list(range(60))
    assert set(splits.outer[0].test) != set(splits.outer[5].test)


def test_saved_splits_come_back_with_ids_such_as_007(make_dataset, tmp_path):
    dataset = make_dataset()
    splits = make_splits(dataset, task())
    dataset.save(tmp_path / "data")
    splits.save(dataset, tmp_path / "splits.tsv")
    _, loaded = load_split_data(tmp_path / "data", tmp_path / "splits.tsv")
    for before, after in zip(
        [*splits.outer, splits.whole], [*loaded.outer, loaded.whole], strict=True
    ):
        np.testing.assert_equal(vars(before), vars(after))


def test_the_published_splitter_is_scikit_learns(make_dataset):
    splits = make_splits(make_dataset(), task(outer=4, repeats=2, splitter="kfold", seeds=(8, 16)))
    expected = [
        test
        for seed in (8, 16)
        for _, test in KFold(4, shuffle=True, random_state=seed).split(range(60))
    ]
    np.testing.assert_equal([fold.test for fold in splits.outer], expected)


def test_cohorts_are_left_out_in_inner_folds_too(make_dataset):
    countries = np.repeat(["AUS", "CHN", "DEU"], 20)
    splits = make_splits(make_dataset(design="cohorts", folds=countries), task())
    assert [set(countries[fold.test]) for fold in splits.outer] == [{"AUS"}, {"CHN"}, {"DEU"}]
    for fold in splits.outer:
        assert len(set(zip(countries[fold.train], fold.inner, strict=True))) == 2
        assert len(set(fold.inner)) == 2


def test_a_cohort_of_controls_alone_gets_ordinary_inner_folds(make_dataset):
    sites = np.repeat(["AUS", "CHN", "DEU"], 20)
    dataset = make_dataset(design="cohorts", folds=sites)
    dataset.labels[sites == "DEU"] = "control"
    assert [len(set(fold.inner)) for fold in make_splits(dataset, task()).outer] == [5, 5, 2]


def test_leaving_out_single_patients_is_refused(make_dataset):
    dataset = make_dataset(design="cohorts", folds=np.arange(60).astype(str))
    with pytest.raises(InputError, match="under `group` instead"):
        make_splits(dataset, task())


def test_a_fixed_test_set_is_the_only_fold(make_dataset):
    dataset = make_dataset(design="fixed", folds=np.repeat(["", "test"], [50, 10]))
    (fold,) = make_splits(dataset, task()).outer
    assert list(fold.test) == list(range(50, 60))


@pytest.mark.parametrize("rare", [4, 5, 6])
def test_the_fold_counts_that_a_refusal_suggests_do_work(make_dataset, rare):
    labels = np.repeat(["control", "case"], [60 - rare, rare])
    dataset = replace(make_dataset(), labels=labels)
    with pytest.raises(InputError, match=rf"toy.csv.*'case' has {rare} sample") as refusal:
        make_splits(dataset, task())
    outer, inner = map(int, re.search(r"outer: (\d), inner: (\d)", str(refusal.value)).groups())
    assert outer == min(rare, 5)
    assert len(make_splits(dataset, task(outer=outer, inner=inner)).outer) == outer


def test_a_class_that_only_the_test_set_has_is_refused(make_dataset):
    dataset = make_dataset(design="fixed", folds=np.tile(["", "test"], 30))
    with pytest.raises(InputError, match="'case' has 0 sample"):
        make_splits(dataset, task())


@pytest.mark.parametrize(("ratio", "counts"), [(1, [40, 40]), (4, [10, 40])])
def test_imbalance_sets_the_ratio_of_the_training_classes(make_dataset, ratio, counts):
    dataset = make_dataset(100)
    fold = make_splits(dataset, task()).outer[0]
    training = training_set(dataset, task(), fold, Perturbation("imbalance", ratio))
    assert list(np.bincount(training.codes)) == counts
    assert set(training.rows) <= set(fold.train)
    assert list(training.codes) == list(dataset.codes[training.rows])


def test_imbalance_thins_the_same_class_in_every_fold(make_dataset):
    dataset, change = make_dataset(96), Perturbation("imbalance", 8)
    for fold in make_splits(dataset, task()).outer:
        assert list(np.bincount(training_set(dataset, task(), fold, change).codes)) == [4, 32]


def test_too_great_an_imbalance_is_refused_with_the_limit(make_dataset):
    dataset = make_dataset(100)
    fold = make_splits(dataset, task()).outer[0]
    with pytest.raises(InputError, match="at or below 10"):
        training_set(dataset, task(), fold, Perturbation("imbalance", 20))


def test_half_of_the_shuffled_labels_become_wrong_and_classes_keep_their_size(make_dataset):
    dataset = make_dataset(2000)
    fold = make_splits(dataset, task()).outer[0]
    training = training_set(dataset, task(), fold, Perturbation("label_noise", 0.4))
    assert np.mean(training.codes != dataset.codes[fold.train]) == pytest.approx(0.2, abs=0.03)
    assert list(np.bincount(training.codes)) == [800, 800]
