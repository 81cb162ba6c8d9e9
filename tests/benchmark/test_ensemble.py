import pytest

from aggmap.errors import InputError
from aggmap.plan.plan import Plan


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
        (["lgr"], {"entries": {"ensemble": {"members": ["lgr", "rf"]}}}, "cannot average 'rf'"),
        (["lgr"], {"entries": {"ensemble": {"members": ["lgr", "ensemble"]}}}, "cannot average"),
        (["lgr", "rf"], {"entries": {"ensemble": {"scale": True}}}, "cannot have 'scale'"),
    ],
)
def test_an_ensemble_that_cannot_be_is_refused(root, methods, more, message):
    with pytest.raises(InputError, match=message):
        plan(root, [*methods, "ensemble"], **more)
