"""What would fail in training fails in `check`, and what an entry declares is what happens."""

from dataclasses import replace

import numpy as np
import pytest
import yaml

from aggmap.benchmark.fitting import Fitter
from aggmap.benchmark.method_checks import check_method
from aggmap.benchmark.splits import make_splits
from aggmap.errors import InputError
from aggmap.plan.catalogue import Catalogue
from aggmap.plan.checks import check_run
from aggmap.plan.plan import Plan
from aggmap.spec.cell import Cell, Task
from aggmap.spec.dataset import DatasetSpec

NETWORK = "aggmap.AggMapNetClassifier"


@pytest.fixture
def plan(root):
    def make(run, more=""):
        config = {"name": "x", "run": {"datasets": ["wdbc"]} | yaml.safe_load(f"{{{run}}}")}
        return Plan(config | (yaml.safe_load(more) or {}), root / "workflow").runs[0]

    return make


@pytest.fixture
def check(plan, make_dataset):
    def run_check(*config):
        run, dataset = plan(*config), make_dataset()
        check_run(run, dataset, make_splits(dataset, run.task))

    return run_check


@pytest.mark.parametrize(
    ("method", "entry", "message"),
    [
        ("mlp", "tune_epochs: mean_best", "stops early on `X_val`, and MLPClassifier does not"),
        ("aggmapnet", "params: {kernel_size: 4}", "kernel_size must be an odd whole number"),
        ("aggmapnet", "grid: {kernel_size: [3, 4]}", "kernel_size must be an odd whole number"),
        ("aggmapnet", "params: {layout__scaling: minmx}", "'minmx'. Did you mean 'minmax'"),
        ("aggmapnet", "grid: {layout__scaling: [minmax, standrad]}", "Did you mean 'standard'"),
        ("aggmapnet", "epochs_param: n_epochs", "no parameter 'n_epochs'"),
        ("aggmapnet_plus", "params: {scalings: [rot]}", "scalings must be a list of some of"),
        ("lgb", "params: {num_leafs: 4}", "no use for a parameter 'num_leafs'.*'num_leaf"),
        ("lgb", "grid: {lerning_rate: [0.1, 1]}", "'lerning_rate'. Did you mean 'learning_rate'"),
        ("xgb", "params: {max_dept: 4}", "'max_dept'. Did you mean 'max_depth'"),
        ("lgr", "params: {C: -1}", "'C' parameter of LogisticRegression must be"),
        ("lgr", "layout: umap, scale: false", "has no parameter 'layout'"),
    ],
)
def test_a_faulty_method_is_refused(check, method, entry, message):
    with pytest.raises(InputError, match=f"Method '{method}': .*{message}"):
        check(f"methods: [{method}]", f"methods: {{{method}: {{{entry}}}}}")


def test_tuning_on_a_cohort_of_controls_alone_is_refused(plan, make_dataset):
    dataset = make_dataset(design="cohorts", folds=np.repeat(list("abcd"), 15))
    dataset.labels[:15] = dataset.classes[0]

    def check(n_folds):
        run = plan("methods: [lgr]", f"methods: {{lgr: {{max_inner_folds: {n_folds}}}}}")
        check_run(run, dataset, make_splits(dataset, run.task))

    check(2)
    with pytest.raises(InputError, match=rf"tuned on lack '{dataset.classes[1]}'. Raise"):
        check(1)


def test_a_rule_takes_no_limit_on_its_inner_folds(check, tmp_path):
    (rule := tmp_path / "mine.smk").touch()
    with pytest.raises(InputError, match=r"does its own tuning\. Leave out"):
        check("methods: [mine]", f"methods: {{mine: {{rule: '{rule}', max_inner_folds: 1}}}}")


def test_the_boosters_other_names_for_their_parameters_pass(check):
    entries = "methods: {lgb: {params: {lambda_l2: 1}}, xgb: {params: {max_cached_hist_node: 9}}}"
    check("methods: [lgb, xgb]", entries)


def test_every_built_in_method_passes_and_gives_the_epochs_that_it_has(root):
    catalogue, task = Catalogue(root / "workflow", {}), Task("d", "strict", DatasetSpec())
    for id in catalogue.built_in["method"].keys() - {"ensemble"}:
        method = catalogue.method(id, task)
        check_method(Cell(task, id, method))
        has_epochs = method.epochs_param in Fitter(method).estimator({}).get_params()
        assert has_epochs == (method.epochs_param in method.params), id


@pytest.mark.parametrize(
    ("run", "more", "message"),
    [
        ("methods: []", "datasets: {wdbc: {layout: {scaling: minmx}}}", "Did you mean 'minmax'"),
        (
            "methods: [], studies: [annotation]",
            "datasets: {wdbc: {feature_facts: phase}}",
            "only a table with samples in columns",
        ),
        (
            "datasets: [digits], methods: [], studies: [restructuring]",
            "datasets: {digits: {pictures_only: true}}",
            "`restructuring` needs test images",
        ),
        (
            "datasets: [digits], methods: [], studies: [restructuring]",
            "methods: {aggmapnet: {layout: random}}",
            "needs `layout: umap`",
        ),
        ("methods: [], studies: [noise]", "", "`noise` needs at least one of `methods`"),
        ("methods: [lgr], studies: [channels]", "studies: {channels: {method: lgr}}", "a layout"),
        ("methods: [lgr], studies: [prefit]", "studies: {prefit: {samples: [all]}}", "see test"),
        ("methods: [lgr], studies: [explain]", "studies: {explain: {methods: [rf]}}", "names 'rf'"),
    ],
)
def test_a_study_or_a_map_that_cannot_work_is_refused(check, run, more, message):
    with pytest.raises(InputError, match=message):
        check(run, more)


@pytest.mark.parametrize(
    ("entry", "most", "param", "expected"),
    [
        (f"estimator: {NETWORK}, layout: umap", 5, "epochs", 5),
        (f"estimator: {NETWORK}, layout: umap", 500, "epochs", 100),
        ("estimator: aggmap.models.yu.YuMLPClassifier", 5, "epochs", 5),
        ("base: mlp, epochs_param: max_iter", 5, "max_iter", 5),
        ("base: mlp", 5, "max_iter", 500),
    ],
)
def test_max_epochs_caps_a_default_too(plan, entry, most, param, expected):
    run = plan(f"methods: [own], max_epochs: {most}", f"methods: {{own: {{{entry}}}}}")
    assert Fitter(run.compared[0].method).estimator({}).get_params()[param] == expected


def test_max_epochs_leaves_a_built_in_baseline_its_key(plan):
    capped, full = (plan(f"methods: [rf], {it}").compared[0] for it in ("max_epochs: 5", ""))
    assert capped.key == full.key


def test_a_layout_loses_only_the_parameters_that_it_declares_to_ignore(plan):
    more = """
    layouts: {own: {estimator: my_package.Layout}}
    datasets: {wdbc: {layout: {n_neighbors: 7, min_dist: 1e-2}}}
    studies: {layouts: {layouts: [own, random]}}
    """
    own, random = (
        it.method.layout.params for it in plan("methods: [], studies: [layouts]", more).cells
    )
    assert (own["n_neighbors"], own["min_dist"]) == (7, 0.01)
    assert own.keys() - random.keys() == {"n_neighbors", "min_dist"}


def test_an_entry_can_declare_itself_a_network(plan):
    (cell,) = plan("methods: [mlp]", "methods: {mlp: {network: true}}").compared
    assert cell.method.is_network and not replace(cell.method, network=False).is_network


def test_a_study_that_a_dataset_cannot_serve_is_listed_as_unavailable(plan):
    run = plan("datasets: [cell_cycle], methods: [lgr], studies: [channels]")
    assert run.unavailable == [("", "channels", "the dataset is for pictures only")]
