import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit
from sklearn.metrics import log_loss, roc_auc_score

from aggmap.paper.audit import compare_protocols, protocol_tables
from aggmap.plan.plan import Plan
from aggmap.plan.yaml_blocks import read_yaml

CLASSES = ["well", "ill"]


def predictions(skill, n_folds, repeats=1, n=200, seed=0):
    """Both protocols find the same patients hard, which is what pairing gains from."""
    rng, ill = np.random.default_rng(seed), np.arange(n) % 2
    hardness = np.random.default_rng(99).normal(size=n)
    frames = []
    for repeat in range(repeats):
        p = expit(skill * (2 * ill - 1) + hardness + rng.normal(0, 0.7, n))
        columns = {"repeat": repeat, "fold": rng.permutation(n) % n_folds, "p_well": 1 - p}
        frames.append(pd.DataFrame(columns).assign(p_ill=p, label=np.take(CLASSES, ill)))
    frame = pd.concat(frames)
    names = frame.index.astype(str)
    return frame.assign(sample=names, group=names).reset_index(drop=True)


def compare(published, strict):
    return compare_protocols(published, strict, CLASSES, seed=0).set_index("metric")


def test_scores_are_scikit_learns_means_over_folds():
    published, strict = predictions(1.2, 4, repeats=3), predictions(0.8, 5, seed=1)
    table = compare(published, strict)
    for metric, scorer in {"roc_auc": roc_auc_score, "log_loss": log_loss}.items():
        first, second = (
            np.mean(
                [scorer(f["label"] == "ill", f["p_ill"]) for _, f in it.groupby(["repeat", "fold"])]
            )
            for it in (published, strict)
        )
        found = table.loc[metric, ["published_score", "strict_score", "difference"]]
        assert list(found) == pytest.approx([first, second, first - second])


def test_the_interval_is_a_paired_t_tests_on_patients_widened_for_the_luck_of_training():
    published, strict = predictions(1.2, 4, repeats=3), predictions(0.8, 5, seed=1)
    errors = [
        ((it["p_ill"] - (it["label"] == "ill")) ** 2).groupby(it["sample"]).mean()
        for it in (published, strict)
    ]
    low, high = stats.ttest_rel(*errors).confidence_interval()
    width = (high - low) * np.sqrt(1 + 4 / 3)
    expected = (low + high + np.array([-width, width])) / 2
    found = compare(published.sample(frac=1, random_state=0), strict).loc["brier"]
    assert list(found[["ci_low", "ci_high"]]) == pytest.approx(expected, abs=0.04 * width)


def test_the_interval_of_roc_auc_is_delongs():
    published, strict = predictions(0.8, 1), predictions(0.5, 1, seed=1)
    wins = [
        it["p_ill"].to_numpy()[1::2, None] > it["p_ill"].to_numpy()[::2]
        for it in (published, strict)
    ]
    gain = wins[0].astype(float) - wins[1]
    error = np.hypot(stats.sem(gain.mean(axis=0)), stats.sem(gain.mean(axis=1)))
    found = compare(published, strict).loc["roc_auc"]
    assert found["difference"] == pytest.approx(gain.mean())
    assert found["ci_high"] - found["ci_low"] == pytest.approx(2 * 1.96 * error, rel=0.08)


def test_copies_of_a_patient_add_no_evidence_and_unshared_samples_do_not_count():
    published, strict = predictions(1.2, 4), predictions(0.8, 5, seed=1)
    expected = compare(published, strict)
    published, strict = (
        pd.concat([it, it.assign(sample=it["sample"] + "b")]) for it in (published, strict)
    )
    strangers = predictions(-3, 4).assign(sample=pd.col("sample") + "c")
    published = pd.concat([published, strangers]).assign(group=pd.col("sample"))
    pd.testing.assert_frame_equal(compare(published, strict), expected)
    assert compare(strangers, strict).empty


def test_ten_patients_called_alike_do_not_prove_the_protocols_equal():
    same = predictions(9, 1, n=10)
    found = compare(same, same).loc["accuracy"]
    assert found["difference"] == 0
    assert found["ci_high"] > 0.1


def test_a_cell_that_experiments_share_is_audited_once_and_an_unfinished_one_not_at_all(root):
    plan = Plan(read_yaml(root / "config" / "paper_small.yaml"), root / "workflow")
    assert len(plan.audited()) == 2 * 3
    assert "protocols.tsv" in plan.table_names()
    about = {"dataset": "cov_d", "method": "aggmapnet", "setting": "", "perturbation": ""}
    parts = [
        predictions(2, 4).assign(experiment="cov_d", **about),
        predictions(2, 4).assign(experiment="audit_published", **about),
        predictions(0, 5).assign(experiment="audit_strict", **about),
        predictions(9, 5).assign(experiment="audit_strict", **about | {"setting": "layout=random"}),
    ]
    (table,) = protocol_tables(plan, parts)
    assert table.set_index("metric").loc["roc_auc", "ci_low"] > 0.3
    assert set(table["strict_experiment"]) == {"audit_strict"}
