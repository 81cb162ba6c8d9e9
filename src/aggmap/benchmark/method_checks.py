"""Whether a method's entry can be built."""

from sklearn.model_selection import ParameterGrid

from aggmap.archive import under
from aggmap.benchmark.estimators import make_estimator
from aggmap.benchmark.fitting import Fitter
from aggmap.benchmark.preprocessing import preprocessing_steps
from aggmap.errors import InputError
from aggmap.plan.specs import Cell


def check_method(cell: Cell) -> None:
    """Build, without fitting, each part of the method in each of its settings."""
    method = cell.method
    settings = list(ParameterGrid(method.grid))
    if method.rule and len(settings) > 1:
        raise InputError(
            "a rule does its own tuning, so it can have no grid, nor a tuned reduction."
        )
    if method.layout:
        make_estimator(method.layout.estimator, method.layout.params, seed=0)
        ignored = method.tune_epochs or any("layout__scaling" in it for it in settings)
        if ignored and Fitter(method).keeps_inner_models:
            raise InputError(
                "it chooses its own scaling, among its `scalings`, and its own number of steps. "
                "Leave out `tune_epochs`, and take `layout__scaling` out of its grid."
            )
    for setting in settings:
        preprocessing_steps(method, under("reduction__", setting), seed=0)
        if method.estimator:
            Fitter(method).estimator(setting)
