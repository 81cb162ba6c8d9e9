import shutil
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from aggmap.errors import InputError
from aggmap.paper.claims import Claim, Paper
from aggmap.paper.reproduction import Measure, judge, reproduction_table
from aggmap.plan.plan import Plan
from aggmap.plan.yaml_blocks import read_yaml

COV_D = {"datasets": ["cov_d"], "methods": ["aggmapnet"], "protocol": "published"}
CLAIM = Claim("c", "", "e", "d", "m", "accuracy", 0.8, "")


@pytest.fixture(scope="module")
def paper(root):
    return Paper(root / "workflow")


@pytest.fixture
def reproduce(root, paper):
    """The table of a run in which every number is ``value(dataset, method, level)``, +- 0.02."""

    def table(config, value=lambda *_: 0.945, **replaced):
        config = read_yaml(root / "config" / config) if isinstance(config, str) else config
        plan = Plan({"name": "run"} | config, root / "workflow")
        tables = made_up_tables(plan, paper, value) | replaced
        return reproduction_table(paper, plan.runs, tables).set_index("claim")

    return table


def made_up_tables(plan, paper, value):
    rows = defaultdict(list)
    for run in plan.runs:
        about = {"experiment": run.experiment.name, "dataset": run.task.dataset}
        places = [
            (it.study_name or "summary", it.cell.name, it.study and it.value) for it in run.levels
        ]
        for each in run.measurements:
            name = each.study.name
            levels = {claim.level for claim in paper.claims if claim.study == name}
            if name != "explain":
                levels = each.study.sd if name == "noise" else levels
                places += [(name, each.cell.name, level) for level in levels]
        for table, method, level in places:
            mean = value(run.task.dataset, method, level)
            column = "level" if table == "summary" else run.studies[table].words.column
            row = about | {"method": method, column or "condition": level}
            row |= {"mean": mean} if column else {"value": mean}
            row |= {"ci_low": mean - 0.02, "ci_high": mean + 0.02}
            rows[table] += [row | {"metric": it} for it in {c.metric for c in paper.claims}]
            if table == "summary":
                recall = about | {"method": method, "n_samples": 10, "recall": 0.8}
                classes = ["READ", "CHOL", "ESCA", "UCS", "KICH"]
                rows["classes"] += [recall | {"class": name} for name in classes]
        for cell in run.measured_by("explain"):
            rows["biomarkers"].append(about | {"method": cell.name, "rank": 1, "feature": "f"})
    return {name: [pd.DataFrame(table)] for name, table in rows.items()}


@pytest.mark.parametrize(
    ("ours", "verdict"),
    [
        (Measure(0.81), "reproduced"),
        (Measure(0.789), "differs"),
        (Measure(0.7, 0.6, 0.9), "differs"),  # the interval for new patients has no say
        (Measure(0.77, n_seeds=3, seed_low=0.74, seed_high=0.8), "reproduced"),
        (Measure(0.77, n_seeds=3, seed_low=0.74, seed_high=0.799), "differs"),
        (Measure(0.83, n_seeds=3, seed_low=0.801, seed_high=0.85), "differs"),
        (Measure(0.8, departures=("other splits",)), "not comparable"),
        (None, "not run"),
    ],
)
def test_the_rule(ours, verdict):
    assert judge(CLAIM, ours)[0] == verdict


def test_tolerances_go_by_metric_and_a_caveat_outweighs_agreement():
    assert judge(replace(CLAIM, metric="ssim"), Measure(0.76))[0] == "reproduced"
    assert judge(replace(CLAIM, metric="ssim"), Measure(0.74))[0] == "differs"
    assert judge(replace(CLAIM, caveat="Other files."), Measure(0.8))[0] == "not comparable"


def test_the_papers_config_answers_every_claim_and_only_caveats_stand_in_its_way(reproduce, paper):
    table = reproduce("paper.yaml")
    assert table.index.is_unique
    assert table["ours"].notna().all()
    assert table[["description", "source", "why"]].map(len).min(axis=None) > 0
    incomparable = table.index[table["verdict"] == "not comparable"]
    assert list(incomparable) == [claim.id for claim in paper.claims if claim.caveat]
    assert not table["why"].str.contains("Ours has").any()


def test_each_claim_reads_its_own_row(reproduce):
    marked = {
        ("fashion_mnist_permuted", "one_channel", 0.24): "fashion_rpagg1/0.24",
        ("mnist", "unmapped", None): "mnist_org1/0",
        ("tcga_t", "aggmapnet", 317): "tcga_prefit_317",
        ("smith_hnsc_grade", "epochs_50", 9): "channels_hnsc/9",
        ("wdbc", "aggmapnet", "global"): "explainers_wdbc",
    }
    table = reproduce("paper.yaml", lambda *place: 0.123 if place in marked else 0.9)
    assert set(table.index[table["ours"] == 0.123]) == set(marked.values())
    # Clopper and Pearson's interval for 8 of 10, from statistical tables.
    recall = table.loc["tcga_weak_c5/READ", ["ours", "ci_low", "ci_high"]]
    assert list(recall) == pytest.approx([0.8, 0.4439, 0.9748], abs=1e-4)


def test_means_and_wins_cover_all_18_tasks_or_are_not_run(reproduce):
    def value(dataset, method, _):
        return 0.7 if method == "aggmapnet" else 0.6 if "stage" in dataset else 0.78

    run = {"protocol": "published", "methods": ["aggmapnet", "lgr"], "one_map": True}
    table = reproduce({"run": run | {"datasets": ["smith"]}}, value)
    assert table.loc["tasks_mean/lgr", "ours"] == pytest.approx((10 * 0.6 + 8 * 0.78) / 18)
    assert table.loc["tasks_won_files/lgr", "ours"] == 10
    assert "CLR" in table.loc["tasks_won_files/lgr", "why"]
    assert table.loc["tasks_won_files/rf", "verdict"] == "not run"
    table = reproduce({"run": run | {"datasets": ["smith_coad_stage"]}}, value)
    assert table.loc["tasks_mean/lgr", "verdict"] == "not run"


def test_overlap_counts_our_top_features_in_the_published_list(reproduce):
    features = ["7654", "1", "8215", "11735", *"234567", "6361"]
    markers = pd.DataFrame({"rank": range(1, 12), "feature": features})
    markers = markers.assign(experiment="run", dataset="cov_d", method="aggmapnet")
    table = reproduce({"run": COV_D | {"studies": ["explain"]}}, biomarkers=[markers])
    assert list(table.loc[["cov_d_top_10", "cov_d_top_30"], "ours"]) == [2 / 10, 4 / 30]
    assert table.loc["cov_d_top_10", "verdict"] == "differs"


def test_the_published_experiment_of_covid_yaml_counts_and_its_strict_one_does_not(reproduce):
    table = reproduce("covid.yaml")
    assert table.loc["cov_d/accuracy", "verdict"] == "reproduced"
    assert table.loc["cov_d/roc_auc", "verdict"] == "differs"
    assert "the strict protocol" in table.loc["cov_d_noise_c5/0.24", "why"]
    assert np.isnan(table.loc["mnist_org1/0", "ours"])


def test_names_titles_and_the_seed_do_not_matter(reproduce):
    config = {
        "seed": 5,
        "run": COV_D | {"datasets": ["mine"], "methods": ["net"]},
        "datasets": {"mine": {"base": "cov_d", "title": "Spectra"}},
        "methods": {"net": {"base": "aggmapnet"}},
    }
    assert reproduce(config).loc["cov_d/accuracy", "verdict"] == "reproduced"


def test_seeds_are_averaged_and_each_counts_once(reproduce):
    experiments = [COV_D | {"name": "first", "model_seeds": [1, 2]}, COV_D | {"name": "again"}]
    values = iter([0.91, 0.92, 0.96, 0.91])
    row = reproduce({"experiments": experiments}, lambda *_: next(values)).loc["cov_d/accuracy"]
    found = row[["ours", "n_seeds", "seed_low", "seed_high", "measured_in", "verdict"]]
    assert list(found) == [pytest.approx(0.93), 3, 0.91, 0.96, "first", "reproduced"]
    assert Measure.from_row(row).to_row().items() <= row.to_dict().items()


def test_model_seeds_reach_the_map_and_the_network_but_not_the_folds(root):
    config = {"name": "run", "only": "run", "run": COV_D | {"model_seeds": [7]}}
    plan = Plan(config, root / "workflow")
    papers, other = (run.levels[0].cell for run in plan.runs)
    assert (other.method.params["random_state"], other.map_fit.layout.params["random_state"]) == (
        7,
        7,
    )
    assert (papers.method.params["random_state"], papers.task.key) == (32, other.task.key)
    assert Plan(plan.config.as_written(), root / "workflow").cells.keys() == plan.cells.keys()
    with pytest.raises(InputError, match="needs `protocol: published`"):
        Plan(config | {"run": config["run"] | {"protocol": "strict"}}, root / "workflow")


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({"methods": {"aggmapnet": {"params": {"epochs": 5}}}}, "epochs = 5 instead of 50"),
        ({"datasets": {"cov_d": {"layout": {"min_dist": 0.5}}}}, "layout__min_dist = 0.5"),
        ({"datasets": {"cov_d": {"transform": "log2p1"}}}, "a changed dataset entry"),
        ({"run": COV_D | {"published_cv": {"seeds": [8]}}}, "other splits"),
        ({"run": COV_D | {"one_map": True}}, "a map of other samples"),
    ],
)
def test_a_silent_change_is_not_comparable_and_is_named(reproduce, changes, why):
    row = reproduce({"run": COV_D} | changes).loc["cov_d/accuracy"]
    assert (row["verdict"], row["ours"]) == ("not comparable", 0.945)
    assert why in row["why"]


def test_the_small_config_shows_cut_down_values_and_stand_ins_as_such(reproduce):
    table = reproduce("paper_small.yaml")
    for claim, why in {
        "mnist_rpagg5/0.36": "epochs = 5 instead of 100",
        "tcga_c1/0.48": "other data (tcga_t5)",
        "channels_coad/5": "other data (panel_stad_stage)",
        "simply_clean/ssim": "epochs = 5 instead of 80",
    }.items():
        assert table.loc[claim, "verdict"] == "not comparable"
        assert why in table.loc[claim, "why"]
    assert table.loc["channels_coad/9", "verdict"] == "not run"
    assert table.loc["explainers_wdbc", "verdict"] == "differs"


def test_editing_the_claims_changes_the_key_of_the_tables_and_of_nothing_else(root, tmp_path):
    for folder in ("workflow", "config"):
        shutil.copytree(root / folder, tmp_path / folder)
    config, workflow = {"name": "run", "run": COV_D}, tmp_path / "workflow"
    before = Plan(config, workflow)
    claims = workflow / "resources" / "published" / "claims.yaml"
    claims.write_text(claims.read_text().replace("0.945", "0.946"))
    after = Plan(config, workflow)
    assert before.tables_key != after.tables_key
    assert (before.key, before.work_files()) == (after.key, after.work_files())
    assert "reproduction.tsv" in after.table_names()
    strict = Plan({"name": "run", "run": COV_D | {"protocol": "strict"}}, workflow)
    assert "reproduction.tsv" not in strict.table_names()
