"""Whether a method's entry can be built, and its parameters' names and values are valid."""

import re
import warnings
from contextlib import suppress
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.model_selection import ParameterGrid
from sklearn.utils.validation import has_fit_parameter

from aggmap.archive import strip_prefix
from aggmap.benchmark.estimators import make_estimator
from aggmap.benchmark.fitting import Fitter, Setting
from aggmap.benchmark.preprocessing import preprocessing_steps
from aggmap.errors import InputError, suggestion
from aggmap.spec.cell import Cell
from aggmap.spec.method import Component, Method


def check_method(cell: Cell) -> None:
    """Build each part of the method in each of its settings, without the data."""
    method = cell.method
    settings = list(ParameterGrid(method.grid))
    if method.rule and len(settings) > 1:
        raise InputError(
            "a rule does its own tuning, so it can have no grid, nor a tuned reduction."
        )
    if method.rule and method.max_inner_folds:
        raise InputError("a rule does its own tuning. Leave out `max_inner_folds`.")
    for setting in settings:
        preprocessing_steps(method, strip_prefix("reduction__", setting), seed=0)
        if method.layout:
            _check_layout(method.layout, strip_prefix("layout__", setting))
        if method.estimator:
            estimator = Fitter(method).estimator(setting)
            _check_values(estimator)
            _check_abilities(method, estimator, setting)
    # The settings of one grid differ only in their values.
    for grid in method.grid if method.estimator else ():
        _check_booster_names(Fitter(method).estimator(ParameterGrid(grid)[0]))


def _check_layout(component: Component, searched: Setting) -> None:
    from aggmap.maps.layout import Layout

    layout = make_estimator(component.estimator, {**component.params, **searched}, seed=0)
    if not isinstance(layout, Layout):
        raise InputError(f"{component.estimator} must derive from aggmap.maps.layout.Layout.")
    layout.check_params()


def _check_values(estimator: Any) -> None:
    """What `fit` would refuse first."""
    if hasattr(estimator, "check_params"):
        estimator.check_params()
    elif type(estimator).__module__.startswith("sklearn."):
        estimator._validate_params()


def _check_abilities(method: Method, estimator: Any, setting: Setting) -> None:
    """Whether the estimator can do what its entry asks of it."""
    name, params = type(estimator).__name__, estimator.get_params()
    if method.layout and "layout" not in params:
        raise InputError(f"{name} has no parameter 'layout'. Leave out `layout`.")
    chooses_itself = Fitter(method).keeps_inner_models
    if chooses_itself and (method.tune_epochs or "layout__scaling" in setting):
        raise InputError(
            "it chooses its own scaling, among its `scalings`, and its own number of steps. "
            "Leave out `tune_epochs`, and take `layout__scaling` out of its grid."
        )
    if chooses_itself and method.max_inner_folds:
        raise InputError(
            "it is made of one network for each inner fold. Leave out `max_inner_folds`."
        )
    if method.tune_epochs and not has_fit_parameter(estimator, "X_val"):
        raise InputError(
            f"`tune_epochs` needs an estimator that stops early on `X_val`, and {name} does not. "
            "Leave it out, and put the number of epochs in the `grid`."
        )
    has_epochs = method.tune_epochs or method.epochs_param != Method.epochs_param
    if has_epochs and method.epochs_param not in params:
        raise InputError(
            f"{name} has no parameter {method.epochs_param!r}. Give its name for the number of "
            "epochs as `epochs_param`."
        )


def _check_booster_names(estimator: Any) -> None:
    """LightGBM and XGBoost take any keyword, and ignore those that they do not know."""
    library = type(estimator).__module__.partition(".")[0]
    unknown, known = [], set(estimator.get_params())
    if library == "lightgbm":
        from lightgbm.basic import _ConfigAliases

        aliases = _ConfigAliases._get_all_param_aliases().values()
        known = {*type(estimator)().get_params(), *(name for names in aliases for name in names)}
        unknown = [name for name in estimator.get_params() if name not in known]
    elif library == "xgboost" and (further := getattr(estimator, "kwargs", None)):
        # It lists no names, but says in a fit which it has not used.
        # Some valid settings do not suit so small a table.
        with warnings.catch_warnings(record=True, action="always") as caught, suppress(ValueError):
            clone(estimator).set_params(n_estimators=1).fit(np.eye(4), [0, 1, 0, 1])
        unused = " ".join(str(it.message) for it in caught if "are not used" in str(it.message))
        unknown = [name for name in re.findall(r'"(\w+)"', unused) if name in further]
    for name in unknown:
        raise InputError(
            f"{type(estimator).__name__} has no use for a parameter {name!r}. "
            + suggestion(name, sorted(known.difference(unknown)))
        )
