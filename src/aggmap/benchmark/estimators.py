"""Make an estimator from its address: ``package.module.Class`` or ``file.py:name``."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from aggmap.addresses import find
from aggmap.errors import InputError, suggestion


def make_estimator(address: str, params: Mapping[str, Any], seed: int, threads: int = 1) -> Any:
    """Call the class or function at ``address``, then seed it and its parts.

    Names such as ``svc__C`` reach into a pipeline. All others go to the constructor, because
    some libraries ignore `set_params`. A seed in ``params`` stands.
    """
    factory = find(address)
    own = {name: value for name, value in params.items() if "__" not in name}
    _check_names(address, factory, own)
    estimator = factory(**own)
    if not (hasattr(estimator, "fit") and hasattr(estimator, "get_params")):
        raise InputError(
            f"{address} is no scikit-learn estimator: it needs `fit`, and `get_params`, which "
            "comes with deriving from sklearn.base.BaseEstimator."
        )
    changes = {name: value for name, value in params.items() if name not in own}
    current = estimator.get_params()
    for name, value in current.items():
        part, _, own_name = name.rpartition("__")
        # Unset, n_jobs is 1 in scikit-learn, which warns if some of its classes are given it.
        # Other libraries take all cores, whatever the job was granted.
        is_serial = value is None and _is_scikit_learns(current.get(part, estimator))
        match own_name:
            case "random_state" if value is None:
                changes.setdefault(name, seed)
            case "n_jobs" if threads > 1 or not is_serial:
                changes[name] = threads
    estimator.set_params(**changes)
    return estimator


def _is_scikit_learns(estimator: Any) -> bool:
    """Whether it is one of scikit-learn's estimators or derives from one."""
    fitting_classes = (cls for cls in type(estimator).__mro__ if "fit" in vars(cls))
    return any(cls.__module__.startswith("sklearn.") for cls in fitting_classes)


def _check_names(address: str, factory: Callable[..., Any], params: Mapping[str, Any]) -> None:
    accepted = inspect.signature(factory).parameters
    if any(each.kind is each.VAR_KEYWORD for each in accepted.values()):
        return
    for name in params:
        if name not in accepted:
            raise InputError(f"{address} has no parameter {name!r}. {suggestion(name, accepted)}")
