"""New samples in other units are refused, and ordinary ones are not."""

import numpy as np
import pandas as pd
import pytest

from aggmap.datasets.prepare import prepare
from aggmap.datasets.ranges import TrainingRanges
from aggmap.datasets.transforms import apply_transform
from aggmap.errors import InputError
from aggmap.spec.dataset import DatasetSpec


def counts(n_samples, n_features=20, seed=0):
    means = np.geomspace(100, 2000, n_features)
    noise = np.random.default_rng(seed).lognormal(0, 0.7, (n_samples, n_features))
    return pd.DataFrame(means * noise).round().add_prefix("s", axis=0)


def faults(training, new, transform=None):
    steps = DatasetSpec(transform=transform).transform
    ranges = TrainingRanges.of(apply_transform(training, steps), steps)
    return ranges.faults(apply_transform(new, steps))


@pytest.mark.parametrize("transform", [None, "log2p1", {"name": "log10", "pseudocount": 1}])
@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda new: np.log2(new + 1), "far below"),
        (lambda new: new / 1000, "far below"),
        (lambda new: new * 1000, "far above"),
        (lambda new: new[[3, 4]].reindex_like(new), "nearly empty"),
        (lambda new: new * 0, "nearly all zero"),
    ],
)
def test_spoilt_samples_are_told_from_ordinary_ones(transform, spoil, fault):
    new = counts(200, seed=1)
    assert (faults(counts(40), new, transform) == "").all()
    assert faults(counts(40), spoil(new), transform).str.contains(fault).all()


def test_counts_are_refused_by_a_model_of_logs_or_of_z_scores():
    logs = np.log2(counts(40))
    for training in (logs, (logs - logs.mean()) / logs.std()):
        assert faults(training, counts(9, seed=1)).str.contains("far above").all()


@pytest.mark.parametrize("transform", [["cpm", "log2p1"], "clr"])
def test_depth_does_not_matter_to_a_transform_that_removes_it(transform):
    assert (faults(counts(40), 1000 * counts(50, seed=1), transform) == "").all()


def test_an_extreme_marker_a_few_gaps_and_a_batch_effect_pass():
    new = 1.5 * counts(100, seed=1)
    new[0] *= 500
    new[[1, 2, 3, 4]] = np.nan
    assert (faults(counts(40), new, "log2p1") == "").all()


@pytest.mark.parametrize("n_features", [1, 2, 3, 10, 20, 100])
def test_centred_values_pass_however_few_the_features(n_features):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(1030, n_features)))
    assert (faults(table[:30], table[30:]) == "").all()


def test_one_failed_training_sample_does_not_excuse_others():
    training = counts(40)
    training.iloc[0, 1:] = np.nan
    assert faults(training, training[:1]).item() == "are nearly empty"


def test_the_refusal_names_each_sample_with_its_fault():
    new = counts(4, seed=1).mul([1, 1000, 0.001, 1000], axis=0)
    with pytest.raises(InputError, match=r"'s1', 's3' lie far above.*'s2' lie far below") as error:
        TrainingRanges.of(counts(40), []).check(new)
    assert "'s0'" not in str(error.value)


@pytest.mark.parametrize("id", ["wdbc", "gut_crc", "gut_t2d", "crc_countries", "khan", "golub"])
def test_real_held_out_samples_and_cohorts_pass(catalogue, mirror, id):
    entry = catalogue.dataset(id, "strict")
    dataset = prepare(entry.replace(transform=None), mirror)
    table, transform = dataset.table, entry.transform
    folds = np.arange(len(table)) % 5 if dataset.folds is None else dataset.folds
    for fold in set(folds) - {""}:
        training, new = table[folds != fold], table[folds == fold]
        assert (faults(training, new, transform) == "").all()
        assert (faults(training, 1000 * new, transform) != "").all()
