"""Panels, learning curves and permutation tests on planted truth, from the config to the tables."""

import re

import numpy as np
import pandas as pd
import pytest

from aggmap import FinalModel
from aggmap.benchmark.fold_result import FoldResult
from aggmap.errors import InputError
from aggmap.plan import sizing
from aggmap.report.outline import write_report
from aggmap.report.topics.findings import study_answer

LINEAR = {"estimator": "sklearn.linear_model.LogisticRegression", "scale": True}
BAYES = {"estimator": "sklearn.naive_bayes.GaussianNB"}


def planted(n_features, shifts):
    """An edit that leaves noise, but for the first features, which cases have ``shifts`` higher."""

    def edit(table):
        values = np.random.default_rng(1).normal(10, size=(len(table), n_features))
        values[:, : len(shifts)] += np.outer(table["label"] == "ill", shifts)
        return pd.DataFrame(values, table.index).add_prefix("f").assign(label=table["label"])

    return edit


def study(project, name, methods=None, **options):
    project.config["methods"] |= methods or {"linear": LINEAR}
    project.config["studies"] = {name: {"method": "linear"} | options}
    return project.finish(studies=[name])


def answer(results, name):
    return study_answer(name, results.experiments[0].datasets[0])


def areas(results, name, by):
    return results.tables[name].query("metric == 'roc_auc'").set_index(by)["mean"]


def test_a_panel_of_the_two_planted_markers_suffices(project):
    project.dataset(n=200, edit=planted(40, [1.8, 1.8]))
    results = study(project, "panel", sizes=[1, 2, 5, 50], final=[2])
    score = areas(results, "panel", "n_features")
    assert list(score.index) == [1, 2, 5, 40]
    assert score[2] > max(0.94, score[1] + 0.03, score[40] - 0.01)
    assert re.match(
        r"(Perhaps )?2 features: .* choose (f0 and f1|f1 and f0)", answer(results, "panel")
    )
    chosen = results.tables["panel_features"].set_index("n_features")
    assert set(chosen["feature"][2]) == {"f0", "f1"} and (chosen["selected_share"][2] == 1).all()

    (cell,) = (it for it in project.plan.cells.values() if it.method.panel == 5)
    folds = FoldResult.all_in(project.folder / it for it in project.plan.paths.folds(cell))
    used = pd.Series([name for fold in folds for name in fold.model()["panel"].kept_])
    shares = chosen.loc[5].set_index("feature")["selected_share"]
    assert shares.to_dict() == (used.value_counts() / 5).to_dict()

    final = FinalModel.load(results.folder / "models/d/linear.panel2.model", allow_pickle=True)
    new = pd.DataFrame({"f0": [10, 12], "f1": [10, 12]})
    assert list(final.predict(new)) == ["well", "ill"]
    assert set(results.tables["coefficients"]["feature"]) == {"(intercept)", "f0", "f1"}


def test_panels_of_noise_score_at_chance_in_outer_and_inner_folds(project):
    """Chosen on all samples, these panels would score above 0.9."""
    project.dataset(n=80, edit=planted(600, []))
    results = study(project, "panel", {"linear": LINEAR | {"panel": 10}}, sizes=[10], final=[])
    assert areas(results, "panel", "n_features")[10] < 0.68
    assert answer(results, "panel") == "No panel of linear is shown to beat chance."
    assert results.tables["clinic"].set_index("measure")["mean"]["specificity"] > 0.75


@pytest.mark.parametrize("method", ["net", "ensemble"])
def test_maps_and_ensembles_have_panels_too(project, method):
    project.dataset(edit=planted(12, [3, 3])).on_map(params={"layout__n_channels": 2})
    project.config["methods"] |= {"linear": LINEAR, "bayes": BAYES}
    project.config["methods"]["ensemble"] = {"members": ["bayes", "linear"]}
    project.config["studies"] = {"panel": {"method": method, "sizes": [2]}}
    results = project.finish(studies=["panel"])
    assert areas(results, "panel", "n_features")[2] > 0.7
    final = FinalModel.load(results.folder / f"models/d/{method}.panel2.model", allow_pickle=True)
    assert final.features == ["f0", "f1"]
    assert set(results.tables["clinic"].query("measure == 'ppv'")["method"]) >= {method}


def test_a_final_size_must_be_one_that_was_scored(project):
    with pytest.raises(InputError, match="`panel` has '3' under `final`"):
        study(project.dataset(), "panel", final=[3])


def test_more_samples_help_where_many_weak_markers_are_planted(project):
    project.dataset(n=300, edit=planted(200, [0.2] * 200))
    results = study(project, "learning_curve", shares=[0.05, 1])
    score = areas(results, "learning_curve", "n_train")
    assert list(score.index) == [12, 240] and score[240] > score[12] + 0.08
    assert answer(results, "learning_curve").startswith("Probably")
    assert score[240] == areas(results, "summary", "method")["linear"]


def test_more_samples_do_not_help_a_score_that_is_already_perfect(project):
    project.dataset(n=400, edit=planted(2, [9]))
    results = study(project, "learning_curve", shares=[0.5, 1])
    assert answer(results, "learning_curve").startswith("Hardly")


def test_a_learning_curves_map_sees_only_the_subsample(project):
    project.dataset().on_map()
    project.config["studies"] = {"learning_curve": {"method": "net", "shares": [0.5, 1]}}
    project.finish(studies=["learning_curve"])
    assert {str(it.perturbation) for it in project.plan.map_fits.values()} == {
        "None",
        "subsample=0.5",
    }


def test_planted_markers_beat_every_permutation_however_jobs_share_them(project, monkeypatch):
    project.dataset(n=60, edit=planted(5, [2, 2]))
    results = study(project, "permutation", {"linear": BAYES}, n=19)
    row = results.tables["permutation"].iloc[0]
    assert (row["metric"], row["p_value"], row["n_permutations"]) == ("roc_auc", 0.05, 19)
    assert row["observed"] == pytest.approx(areas(results, "summary", "method")["linear"])
    assert row["null_mean"] == pytest.approx(0.5, abs=0.06)
    assert re.match("No: .* 0 of 19 runs", answer(results, "permutation"))

    monkeypatch.setattr(sizing, "_RERUN_JOB_SECONDS", 1e-9)
    shared = study(project, "permutation", {"linear": BAYES}, n=19)
    (measurement,) = project.plan.measurements.values()
    assert len(project.plan.paths.measured(measurement)) == 16
    assert shared.tables["permutation_scores"].equals(results.tables["permutation_scores"])


def test_a_score_that_only_knows_the_site_is_no_better_than_luck(project):
    def edit(table):
        is_swapped = np.arange(len(table)) % 10 < 2
        site = (table["label"] == "ill") ^ is_swapped
        table = planted(5, [])(table).assign(site=site.map({True: "A", False: "B"}))
        return table.assign(f0=table["f0"] + 6 * site)

    project.dataset(edit=edit, batch="site")
    row = study(project, "permutation", {"linear": BAYES}, n=19).tables["permutation"].iloc[0]
    assert min(row["observed"], row["null_mean"]) > 0.72 and row["p_value"] > 0.05


def test_each_permutation_is_tuned_anew_on_its_own_map(project, capsys):
    project.dataset(n=40).on_map(grid={"layout__n_channels": [1, 3]})
    project.config["studies"] = {"permutation": {"method": "net", "n": 2}}
    project.finish(studies=["permutation"])
    assert capsys.readouterr().out.count("inner brier") == 2 * 5 * (3 + 1)  # 1: the comparison


def test_undetected_values_count_as_low_for_a_markers_effect_and_test(project):
    """f0 is detected in most cases and in no control, and f1 in a few samples of either class."""

    def edit(table):
        table, place = planted(8, [])(table), np.arange(len(table))
        marker = table["f0"].where((table["label"] == "ill") & (place > 20))
        return table.assign(f0=marker, f1=table["f1"].where(place % 25 == 0))

    project.dataset(edit=edit, impute="half_minimum").config["methods"]["linear"] = LINEAR
    markers = project.finish(studies=["explain"]).tables["biomarkers"].set_index("feature")
    assert markers["stable"]["f0"] and markers["auc"]["f0"] == pytest.approx(0.9)
    assert markers["importance"]["f1"] < markers["importance"]["f0"] / 8


def test_the_studies_need_no_comparison(project):
    project.dataset(n=60, edit=planted(4, [3])).config["methods"]["linear"] = BAYES
    options = {
        "panel": {"sizes": [1]},
        "learning_curve": {"shares": [0.5]},
        "permutation": {"n": 2},
    }
    project.config["studies"] = {name: it | {"method": "linear"} for name, it in options.items()}
    results = project.finish(methods=[], studies=list(options))
    write_report(results.folder)
    page = (results.folder / "report.html").read_text(encoding="utf-8")
    for phrase in ("1 feature: with 1,", "One training size", "too few permutations", "DOME"):
        assert phrase in page


def test_one_test_set_says_nothing_of_how_often_folds_choose_a_feature(project):
    def edit(table):
        return planted(4, [3])(table).assign(part=["train"] * 60 + ["test"] * 40)

    project.dataset(edit=edit, test={"column": "part", "value": "test"})
    text = answer(study(project, "panel", sizes=[1], final=[]), "panel")
    assert "nothing shows how stable the choice of f0 is" in text and "folds" not in text
