"""Datasets of the same samples are recognised, and count once in tests over datasets."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from aggmap.datasets.overlap import Fingerprint, find_families
from aggmap.datasets.prepare import prepare
from aggmap.report.topics.ranks import rank_finding
from aggmap.stats.significance import pool_differences, rank_methods


def families(**datasets):
    return find_families({name: Fingerprint.of(dataset) for name, dataset in datasets.items()})


def test_the_same_samples_are_found_under_other_names_features_and_scales(make_dataset):
    a = make_dataset(seed=0, checksums={"clinical.csv": "1"})
    found = families(
        a=a,
        renamed=replace(a, table=a.table.add_prefix("x", axis=0)),
        rescaled=replace(a, table=np.exp(a.table.iloc[::-1, 4:7]), checksums={}),
        same_label_file=make_dataset(seed=1, checksums=a.checksums),
        unrelated_with_the_same_numbers=make_dataset(seed=2),
    )
    assert list(found.values()) == ["a", "a", "a", "a", "unrelated_with_the_same_numbers"]


def test_patients_link_datasets_also_through_a_third(make_dataset):
    def of_patients(start):
        patients = np.array([f"TCGA-AB-{number:04}" for number in range(start, start + 60)])
        return make_dataset(seed=start, groups=patients)

    found = families(a=of_patients(0), b=of_patients(80), c=of_patients(40), d=of_patients(139))
    assert found == {"a": "a", "b": "a", "c": "a", "d": "d"}


@pytest.mark.slow
def test_real_tasks_on_one_cohort_are_a_family(catalogue, mirror):
    ids = ["panel_stad_grade", "panel_stad_stage", "panel_coadread_stage", "gut_crc", "gut_ibd"]
    found = families(**{id: prepare(catalogue.dataset(id, "strict"), mirror) for id in ids})
    assert list(found.values()) == [ids[0], ids[0], *ids[2:]]


def wins_everywhere(n_datasets):
    rows = [(f"d{i}", method, score) for i in range(n_datasets) for method, score in ("a1", "b0")]
    summary = pd.DataFrame(rows, columns=["dataset", "method", "mean"]).astype({"mean": float})
    return summary.assign(metric="roc_auc")


def test_a_family_counts_once_in_the_ranks():
    ranks = rank_methods(wins_everywhere(12), {f"d{i}": f"d{i % 3}" for i in range(12)})
    best = ranks.iloc[0]
    assert (best["wins"], best["n_datasets"], best["n_independent"]) == (12, 12, 3)
    assert best["friedman_p"] == 2 * 0.5**3
    finding = rank_finding(ranks.set_index("method"), {"a": "A", "b": "B"}, "ROC-AUC")
    assert "not shown to differ" in finding.verdict and "count as 3" in finding.evidence


def test_copies_of_one_dataset_are_not_tested():
    ranks = rank_methods(wins_everywhere(8), {f"d{i}": "d0" for i in range(8)})
    assert ranks["friedman_p"].isna().all()
    finding = rank_finding(ranks.set_index("method"), {"a": "A", "b": "B"}, "ROC-AUC")
    assert "share samples" in finding.verdict


def test_copies_of_one_dataset_pool_to_its_own_test():
    test = {"difference": 0.02, "standard_error": 0.015, "degrees_of_freedom": 4}
    pair = {"metric": "roc_auc", "method": "a", "other": "b"}
    pairwise = pd.DataFrame([{"dataset": f"d{i}", **pair, **test} for i in range(8)])
    pooled = pool_differences(pairwise, dict.fromkeys(pairwise["dataset"], "d0"))
    assert pooled["p_value"].item() == pytest.approx(2 * stats.t.sf(0.02 / 0.015, 4))
    assert pool_differences(pairwise)["p_value"].item() < 0.001
