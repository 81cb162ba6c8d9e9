"""What one fit really did. Plain dataclasses, so that a training job imports nothing for them."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Step:
    """One step between the table and the estimator, as fitted on a fold's training rows.

    Attributes
    ----------
    kind : str
        "blocks" keeps the features that pass their block's filters.
        "detect" keeps features by the share of samples that have them, "filter" by their
        variance, "panel" by forward selection, and "select" by an F-test between the classes.
    n_features : int
        How many features left the step.
    variant : str
        For "detect", the least share. For "impute", what replaced a missing value. For "scale",
        the scaling. For "reduce", the estimator's class. For "map", the embedding, or the layout's
        class if it has none.
    min_variance : float, optional
        Of a filter.
    n_channels : int, optional
        Of a map.
    solver : str, optional
        Of a map: what assigned its cells, which may not be the one that was asked for.
    """

    kind: Literal[
        "blocks", "detect", "filter", "panel", "impute", "scale", "reduce", "select", "map"
    ]
    n_features: int
    variant: str = ""
    min_variance: float | None = None
    n_channels: int | None = None
    solver: str | None = None


@dataclass(frozen=True)
class FitRecord:
    """One method on one outer fold.

    Attributes
    ----------
    kind : str
        "refitted" on all training rows; made of the "inner_models" of its inner folds; an
        "ensemble" of other methods; or "external" code in a user's rule.
    n_features : int, optional
        How many features the estimator got. An ensemble gets none.
    searched : tuple of str
        The parameters whose value the inner folds chose by ``tuned_by``.
    tuned_epochs : bool
        Whether the inner folds' validation curves gave the number of epochs.
    n_tuning_folds : int, optional
        If only the first so many of the ``n_inner_folds`` were run.
    own_tuning : str
        What the estimator says that it chose by itself, as a clause.
    """

    kind: Literal["refitted", "inner_models", "ensemble", "external"]
    n_features: int | None = None
    steps: tuple[Step, ...] = ()
    searched: tuple[str, ...] = ()
    tuned_by: str | None = None
    tuned_epochs: bool = False
    n_inner_folds: int | None = None
    n_tuning_folds: int | None = None
    own_tuning: str = ""
