import subprocess
import sys

import pytest
import yaml

from aggmap.errors import InputError
from aggmap.plan.plan import Plan, measurement_files
from aggmap.plan.yaml_blocks import merge, read_yaml
from aggmap.studies.explain import Explain

RUN = "name: test\nrun: {datasets: [cov_d], methods: [aggmapnet, rf]}\n"
TRIED = list(range(100))


@pytest.fixture
def plan(root):
    return lambda text: Plan(yaml.safe_load(text), root / "workflow")


def cells(plan):
    return {cell.name: cell for cell in plan.runs[0].compared}


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (RUN + "sede: 1", "unknown key 'sede'. Did you mean 'seed'"),
        (RUN.replace("methods", "method"), "at run: unknown key 'method'. Did you mean 'methods'"),
        (RUN.replace("cov_d", "COV-D"), "unknown dataset 'COV-D'. Did you mean 'cov_d'"),
        (RUN.replace("rf", "xbg"), "unknown method 'xbg'. Did you mean 'xgb'"),
        (RUN.replace("]}", "], studies: [nosie]}"), "Did you mean 'noise'"),
        (RUN.replace("[cov_d]", "cov_d"), "at run.datasets: expected a list"),
        (RUN.replace("name: test", ""), "'name' is missing"),
        (RUN.replace("name: test", "name: ../up"), "a name of letters"),
        ("name: test\ndatasets: {}", "give either `run` or `experiments`"),
        (RUN + "cv: {outer: 1}", "at cv.outer: 1 is less than the minimum of 2"),
        (RUN + "cv: {repeats: 100000}", "at cv.repeats: 100000 is greater than the maximum"),
        pytest.param(
            RUN + yaml.safe_dump({"methods": {"rf": {"grid": dict.fromkeys("abcd", TRIED)}}}),
            "methods.rf.grid: it has 100,000,000 settings",
            id="huge grid",
        ),
        (RUN + "methods: {rf: {param: {}}}", "at methods.rf: unknown key 'param'.*'params'"),
        (RUN + "methods: {rff: {params: {}}}", "methods.rff.*Did you mean 'rf'"),
        (RUN + "methods: {rf: {grid: {max_depth: 3}}}", "grid.max_depth: expected a list"),
        (RUN + "methods: {rf: {reduction: pac}}", "unknown reduction 'pac'.*'pca'"),
        (RUN + "methods: {a: {base: b}, b: {base: a}}", "leads in a circle"),
        (RUN + "methods: {rf: {estimator: 'gone.py:Model'}}", "no file 'gone.py'"),
        (RUN + "methods: {aggmapnet: {grid: {layout__metric: [cosine]}}}", "cannot be searched"),
        (RUN + "datasets: {x: {table: x.csv, lable: y}}", "unknown key 'lable'.*'label"),
        (RUN + "datasets: {cov_d: {table: gone.csv, label: y}}", "no file 'gone.csv'"),
        (RUN.replace("cov_d", "digits") + "protocol: published", "no published protocol"),
        (RUN.replace("]}", "], final: [lgr]}"), "`final` names 'lgr'"),
    ],
)
def test_a_faulty_config_is_refused_with_the_remedy(plan, config, message):
    with pytest.raises(InputError, match=message):
        plan(config)


def test_a_users_config_gets_the_full_budgets(plan):
    cell = cells(plan(RUN))["aggmapnet"]
    assert (cell.task.splitting.outer, cell.task.splitting.inner) == (5, 5)
    assert cell.method.params == {
        "batch_size": 8,
        "learning_rate": 1e-4,
        "epochs": 100,
        "patience": 15,
    }


def test_a_cells_key_follows_its_own_settings_alone(plan):
    before = cells(plan(RUN))
    more = """
    name: other
    run: {datasets: [cov_d, wdbc], methods: [lgr, rf, aggmapnet], studies: [noise]}
    """
    assert all(cells(plan(more))[name].key == cell.key for name, cell in before.items())

    changed = cells(plan(RUN + "methods: {rf: {params: {n_estimators: 9}}}"))
    assert changed["rf"].key != before["rf"].key
    assert changed["aggmapnet"].key == before["aggmapnet"].key
    for change in ("seed: 1", "cv: {inner: 3}", "datasets: {cov_d: {max_features: 9}}"):
        assert cells(plan(RUN + change))["rf"].key != before["rf"].key


def test_studies_share_cells_and_maps_with_the_comparison(plan):
    studied = plan(RUN.replace("]}", "], studies: [channels, layouts, label_noise]}"))
    # Beyond the comparison: 3 channel counts, 6 rival layouts, 5 shares for each of 2 methods.
    assert len(studied.cells) == 2 + 3 + 6 + 10
    assert len(studied.map_fits) == 7


def test_a_users_changes_beat_the_papers_which_beat_the_catalogues(plan):
    config = RUN + "protocol: published\nmethods: {aggmapnet: {params: {epochs: 2}}}"
    cell = cells(plan(config))["aggmapnet"]
    assert (cell.method.params["epochs"], cell.method.params["batch_size"]) == (2, 4)
    assert cell.task.splitting.seeds == (8, 16, 32, 64, 128)


def test_fixing_a_parameter_takes_it_out_of_the_inherited_grid(plan):
    method = cells(plan(RUN + "methods: {rf: {params: {max_features: 1e-1}}}"))["rf"].method
    assert method.params["max_features"] == 0.1
    assert method.grid == [{"min_samples_leaf": [1, 3]}]


def test_every_ready_config_makes_a_plan(root, monkeypatch):
    monkeypatch.setattr(Plan, "_check_files_exist", lambda _: None)  # one reads a user's tables
    for file in (root / "config").glob("*.yaml"):
        config = read_yaml(file)
        if file.stem == "tcga_tables_small":  # it is given after the config that it cuts down
            config = merge(read_yaml(file.with_stem("tcga_tables")), config)
        assert Plan(config, root / "workflow").cells


def test_planning_imports_no_heavy_library():
    code = "import sys, aggmap, aggmap.plan.plan; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"keras", "umap", "numba", "sklearn", "pandas", "snakemake"} & set(loaded)


def test_the_order_of_merged_classes_is_a_setting(plan):
    orders = ["{a: Control, b: COVID-19}", "{b: COVID-19, a: Control}"]
    keys = {cells(plan(RUN + f"datasets: {{cov_d: {{classes: {it}}}}}"))["rf"].key for it in orders}
    assert len(keys) == 2


def test_max_epochs_caps_a_searched_count_too(plan):
    config = RUN.replace("]}", "], max_epochs: 5}")
    searched = "methods: {aggmapnet: {grid: {epochs: [3, 50, 200]}}}"
    assert cells(plan(config + searched))["aggmapnet"].method.grid == [{"epochs": [3, 5]}]


def test_published_explains_as_the_paper_did_on_every_dataset(plan):
    config = RUN.replace("cov_d", "wdbc")
    strict, published = (plan(config + it).runs[0] for it in ("", "protocol: published"))
    assert Explain().measured_with(strict.task) == {"explainer": "effect"}
    assert Explain().measured_with(published.task)["on"] == "train"


def test_a_final_panel_is_planned_although_a_compared_method_stands_in_for_its_folds(plan):
    run = "name: t\nrun: {datasets: [cov_d], methods: [lgr, m], studies: [panel]}\n"
    planned = plan(run + "methods: {m: {base: lgr, panel: 10}}")
    finals = [planned.cells["cov_d", cell.key] for cell in planned.runs[0].final]
    assert [cell.method.panel for cell in finals] == [1, 2, 5, 10, 20, 50]


def test_studies_that_retrain_follow_their_methods_file_and_metric(plan, tmp_path):
    (file := tmp_path / "own.py").write_text("")
    config = {
        "name": "t",
        "cv": {"tune_by": "roc_auc"},
        "datasets": {"d": {"sklearn": "iris", "label": "label", "batch": "site"}},
        "methods": {"mine": {"estimator": f"{file}:Model"}},
        "studies": {"batch": {"method": "mine"}, "permutation": {"method": "mine"}},
        "run": {"datasets": ["d"], "methods": ["mine"], "studies": ["permutation", "explain"]},
    }
    found = {
        each.study.name: (measurement_files(each), each.study.retunes_by(each.cell))
        for each in plan(yaml.safe_dump(config)).measurements.values()
    }
    own = [str(file)]
    assert found == {"batch": (own, "brier"), "permutation": (own, "roc_auc"), "explain": ([], "")}
