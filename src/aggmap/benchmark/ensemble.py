"""A weighted average of methods that are already trained, weighed by their inner predictions."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import nnls

from aggmap.benchmark.fold_result import FoldResult
from aggmap.benchmark.seeds import derive_seed
from aggmap.benchmark.splits import Fold
from aggmap.datasets.record import Dataset
from aggmap.spec.cell import Cell
from aggmap.spec.fit_record import FitRecord
from aggmap.stats.predictions import Predictions

_N_RESAMPLES = 200
# A member below this is dropped, so that the model need not store or run it.
_LEAST_WEIGHT = 0.01


def best_weights(errors: np.ndarray) -> np.ndarray:
    """The shares, none negative, whose mix of the columns of ``errors`` has the least square sum.

    That sum scales with the weights, so a penalty on their total leaves their ratios exact.
    """
    n_rows, n_members = errors.shape
    system = np.vstack([errors / np.sqrt(n_rows), np.ones(n_members)])
    weights, _ = nnls(system, np.r_[np.zeros(n_rows), 1])
    return weights / weights.sum()


def learn_weights(
    inner: Mapping[str, pd.DataFrame], classes: Sequence[str], seed: int
) -> dict[str, float]:
    """Each member's share, from its out-of-fold predictions of the same samples.

    The weights of least Brier score are averaged over resamples of the patients: on a small
    table, a single fit would give nearly all to whichever member was lucky.
    """
    names = sorted(inner)
    first = inner[names[0]]
    truth = first["label"].to_numpy()[:, None] == np.array(classes)
    errors = np.stack([Predictions(inner[it], classes).probabilities - truth for it in names], -1)
    groups, unique = pd.factorize(first["group"])
    rng = np.random.default_rng(seed)
    draws = rng.exponential(size=(_N_RESAMPLES, len(unique)))[:, groups]  # Bayesian bootstrap
    resampled = (errors * np.sqrt(draw)[:, None, None] for draw in draws)
    weights = np.mean([best_weights(it.reshape(-1, len(names))) for it in resampled], axis=0)
    weights[weights < min(_LEAST_WEIGHT, weights.max())] = 0
    return dict(zip(names, (weights / weights.sum()).tolist(), strict=True))


def combine(
    cell: Cell, dataset: Dataset, fold: Fold, parts: Mapping[str, Sequence[str]], folder: Path
) -> None:
    """Save one outer fold's ensemble in ``folder``, from each member's folders ``parts``."""
    members = {name: found for name, own in parts.items() if (found := FoldResult.find(fold, own))}
    inner = {name: members[name].inner_predictions() for name in parts}
    seed = derive_seed(cell.task.seed, "ensemble", fold.name)
    weights = learn_weights(inner, dataset.classes, seed)
    used = {members[name]: weight for name, weight in weights.items() if weight}
    tested = [Predictions(it.test_predictions(), dataset.classes).probabilities for it in used]
    probabilities = np.average(tested, axis=0, weights=list(used.values()))
    seconds = sum(member.fit()["fit_seconds"].item() for member in members.values())
    result = FoldResult(folder)
    result.save_predictions(dataset, fold, probabilities, weights, seconds)
    result.save_members(used)
    result.save_record(FitRecord("ensemble"))
