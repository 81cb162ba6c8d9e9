from pathlib import Path

import pytest
import yaml

from aggmap.plan import limits, sizing
from aggmap.plan.plan import Plan
from aggmap.spec.sizes import TaskSize

OWN = """
name: test
run: {datasets: [own], methods: [own]}
datasets: {own: {table: own.csv, label: y, leave_out: site}}
methods: {own: {estimator: a.B, ENTRY}}
"""


@pytest.fixture
def plan(root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("own.csv").write_text("id,y,site,x\n")
    return lambda text: Plan(yaml.safe_load(text), root / "workflow")


def only_cell(plan):
    (cell,) = plan.cells.values()
    return cell


def measure(plan, size):
    task = only_cell(plan).task
    file = Path(plan.paths.SIZE.format(dataset=task.dataset, key=task.key))
    file.parent.mkdir(parents=True, exist_ok=True)
    size.save(file)


def longest_job_seconds(cell, size):
    if tuning := sizing.tuning_parts(cell, size):
        inner = sizing.tuning_seconds(cell, size) / len(tuning)
        return max(inner, sizing.refit_seconds(cell, size))
    folds = range(sizing.n_folds(cell.task, size))[sizing.cell_parts(cell, size)[0].items]
    return len(folds) * sizing.fold_seconds(cell, size)


def test_the_papers_jobs_and_those_of_strict_tcga_t_end_well_within_the_ceiling(plan, root):
    methods = "aggmapnet, aggmapnet_plus, rf, rotf, xgb, lgb, lgr, knn, svm, mlp, deep_som"
    strict = f"name: test\nrun: {{datasets: [tcga_t], methods: [{methods}]}}"
    for planned in map(plan, [(root / "config/paper.yaml").read_text(), strict]):
        for cell in planned.cells.values():
            seconds = longest_job_seconds(cell, planned.paths.size(cell.task))
            assert seconds < limits.DEFAULT_CEILING_MINUTES * 60 / 2, cell.name


def test_time_is_the_declared_cost_summed_over_the_grid_and_the_inner_folds(plan):
    entry = """params: {side: 3}, grid: [{trees: [10, 20], depth: [1, 2]}, {trees: [5]}],
      cost: {per_sample: 2, per_value: 0.5, times: [trees, side, side], per_class: true}"""
    cell = only_cell(plan(OWN.replace("ENTRY", entry)))
    size = TaskSize(100, 8, outer=3, inner=4, classes=7)
    one_grid = 100 * (2 + 0.5 * 8) * (10 + 10 + 20 + 20 + 5) * 3 * 3 * 7
    assert sizing.tuning_seconds(cell, size) == pytest.approx(4 * 0.75 * one_grid)
    assert sizing.refit_seconds(cell, size) == pytest.approx(one_grid / 5)


def test_a_cost_is_no_setting(plan):
    costs = ["cost: {per_value: 1}", "cost: {per_value: 2}"]
    assert len({only_cell(plan(OWN.replace("ENTRY", cost))).key for cost in costs}) == 1


@pytest.mark.parametrize(
    ("per_sample", "n_jobs", "n_tuning_jobs"), [(1e-6, 1, 0), (0.01, 30, 0), (1, 30, 29)]
)
def test_thirty_cohorts_are_planned_as_measured(plan, per_sample, n_jobs, n_tuning_jobs):
    planned = plan(OWN.replace("ENTRY", f"cost: {{per_sample: {per_sample:f}, per_value: 0}}"))
    measure(planned, TaskSize(3000, 50, outer=30, inner=29))
    cell = only_cell(planned)
    assert len(planned.paths.folds(cell)) == n_jobs
    assert len(planned.paths.tuned(cell, "1of30")) == n_tuning_jobs


@pytest.mark.parametrize("count", [1, 2, 7, 9])
def test_parts_share_out_every_item_once(count):
    parts = [sizing.Part(number + 1, count) for number in range(count)]
    assert sorted(item for part in parts for item in range(7)[part.items]) == list(range(7))


def test_memory_follows_the_prepared_table_and_not_the_guess(plan, make_dataset):
    planned = plan(OWN.replace("ENTRY", ""))
    task, paths = only_cell(planned).task, planned.paths
    guessed = limits.memory_mb([task], paths, maps=True)
    Path(paths.data(task)).parent.mkdir(parents=True)
    make_dataset(10, 10_000).save(paths.data(task))
    distances_mb = 4 * 10_000**2 / 1e6
    assert 1 <= (limits.memory_mb([task], paths, maps=True) - guessed) / distances_mb < 4
