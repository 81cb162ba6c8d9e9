"""A weighted average of methods that are already trained, weighed by their inner predictions."""

import json
import pickle
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import nnls

from aggmap.benchmark.evaluate import Trained
from aggmap.benchmark.seeds import derive_seed
from aggmap.benchmark.splits import Fold
from aggmap.models.average import WeightedAverage
from aggmap.plan.specs import Cell
from aggmap.tsv import read_tsv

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
    columns = [f"p_{name}" for name in classes]
    errors = np.stack([inner[name][columns].to_numpy() - truth for name in names], axis=-1)
    patients, unique = pd.factorize(first["group"])
    rng = np.random.default_rng(seed)
    draws = rng.exponential(size=(_N_RESAMPLES, len(unique)))[:, patients]  # Bayesian bootstrap
    resampled = (errors * np.sqrt(draw)[:, None, None] for draw in draws)
    weights = np.mean([best_weights(it.reshape(-1, len(names))) for it in resampled], axis=0)
    weights[weights < min(_LEAST_WEIGHT, weights.max())] = 0
    return dict(zip(names, (weights / weights.sum()).tolist(), strict=True))


def combine(
    cell: Cell, classes: Sequence[str], fold: Fold, parts: Mapping[str, Sequence[str]]
) -> Trained:
    """The ensemble of one outer fold, from the folders ``parts`` of each member's jobs."""
    folders = {
        name: next(it for part in own if (it := Path(part, fold.name)).exists())
        for name, own in parts.items()
    }
    inner = {name: read_tsv(folder / "inner.tsv") for name, folder in folders.items()}
    weights = learn_weights(inner, classes, derive_seed(cell.task.seed, "ensemble", fold.name))
    used = {name: weight for name, weight in weights.items() if weight}
    models = [pickle.loads((folders[name] / "model.pickle").read_bytes()) for name in used]
    seconds = sum(read_tsv(it / "fit.tsv")["fit_seconds"].item() for it in folders.values())
    return Trained(WeightedAverage(models, list(used.values())), weights, None, seconds)


def fold_weights(parts: Sequence[str]) -> pd.DataFrame:
    """``repeat, fold, member, weight``, as the ensemble's jobs saved them under ``parts``."""
    fits = (read_tsv(file).iloc[0] for part in parts for file in Path(part).glob("*/fit.tsv"))
    rows = [
        (fit["repeat"], fit["fold"], *share)
        for fit in fits
        for share in json.loads(fit["chosen"]).items()
    ]
    return pd.DataFrame(sorted(rows), columns=["repeat", "fold", "member", "weight"])
