import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

from aggmap.benchmark.ensemble import best_weights, learn_weights
from aggmap.errors import InputError
from aggmap.plan.plan import Plan

CLASSES = ("well", "ill")


@given(st.integers(0, 2**32 - 1), st.integers(2, 6))
def test_the_weights_are_as_good_as_a_constrained_optimisers(seed, n_members):
    rng = np.random.default_rng(seed)
    errors = rng.normal(size=(30, 1)) + rng.normal(size=(30, n_members)) * rng.random(n_members)

    def loss(weights):
        return np.mean((errors @ weights) ** 2)

    total = {"type": "eq", "fun": lambda weights: weights.sum() - 1}
    start = np.full(n_members, 1 / n_members)
    best = minimize(loss, start, bounds=[(0, 1)] * n_members, constraints=total, tol=1e-12)
    weights = best_weights(errors)
    assert weights.min() >= 0
    assert weights.sum() == pytest.approx(1)
    assert loss(weights) == pytest.approx(best.fun, abs=1e-7)


def member(noise, seed, n=400):
    ill = np.arange(n) % 2
    p = abs(ill - noise * np.random.default_rng(seed).random(n) ** 4)
    labels = np.array(CLASSES)[ill]
    return pd.DataFrame({"label": labels, "group": range(n), "p_well": 1 - p, "p_ill": p})


def test_equal_members_share_the_weight_and_a_useless_one_gets_none():
    useless = member(0, 0).assign(p_well=0.5, p_ill=0.5)
    inner = {"a": member(1, 1), "b": member(1, 2), "coin": useless}
    weights = learn_weights(inner, CLASSES, seed=0)
    assert weights == pytest.approx({"a": 0.5, "b": 0.5, "coin": 0}, abs=0.08)
    assert weights["coin"] == 0
    assert learn_weights(dict(reversed(inner.items())), CLASSES, seed=0) == weights


def test_members_that_make_no_error_still_get_weights():
    weights = learn_weights({"a": member(0, 0), "b": member(0, 1)}, CLASSES, seed=0)
    assert sum(weights.values()) == pytest.approx(1)


def plan(root, methods, studies=(), entries=None, **more):
    run = {"datasets": ["wdbc"], "methods": methods, "studies": list(studies)}
    return Plan({"name": "x", "run": run, "methods": entries or {}, **more}, root / "workflow")


def test_an_ensemble_averages_the_cells_of_the_run_under_the_same_perturbation(root):
    planned = plan(root, ["ensemble", "rf", "lgr"], ["label_noise"])
    ensembles = [cell for cell in planned.cells.values() if cell.members]
    assert len(ensembles) == 6
    for cell in ensembles:
        assert [it.name for it in cell.members] == ["lgr", "rf"]
        assert {it.perturbation for it in cell.members} == {cell.perturbation}
        assert all(("wdbc", it.key) in planned.cells for it in cell.members)


def test_an_ensembles_key_follows_its_members_but_not_their_order(root):
    def key(methods, **entries):
        cells = plan(root, [*methods, "ensemble"], entries=entries).cells.values()
        return next(cell.key for cell in cells if cell.members)

    usual = key(["rf", "lgr"])
    assert key(["lgr", "rf"]) == usual
    assert key(["lgr", "rf", "knn"], ensemble={"members": ["rf", "lgr"]}) == usual
    assert key(["lgr", "rf", "knn"]) != usual
    assert key(["lgr", "rf"], rf={"params": {"n_estimators": 3}}) != usual


@pytest.mark.parametrize(
    ("methods", "more", "message"),
    [
        (["lgr"], {}, "at least two other methods"),
        (["lgr", "rf"], {"protocol": "published"}, "needs `protocol: strict`"),
        (["lgr"], {"entries": {"ensemble": {"members": ["lgr", "rf"]}}}, "cannot average 'rf'"),
        (["lgr"], {"entries": {"ensemble": {"members": ["lgr", "ensemble"]}}}, "cannot average"),
        (["lgr", "rf"], {"entries": {"ensemble": {"scale": True}}}, "cannot have 'scale'"),
    ],
)
def test_an_ensemble_that_cannot_be_is_refused(root, methods, more, message):
    with pytest.raises(InputError, match=message):
        plan(root, [*methods, "ensemble"], **more)
