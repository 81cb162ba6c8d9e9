"""One column that nearly separates the classes, while the rest of the table does not.

Biology that strong comes with many related features. A lone one is more often a record number or
a consequence of the diagnosis. It may also be a real marker, so it is pointed out and not refused.
"""

import numpy as np
import pandas as pd
import scipy

from aggmap.datasets.parsing.names import find_name
from aggmap.datasets.samples import Samples
from aggmap.errors import listing
from aggmap.spec.dataset import DatasetSpec

_LEAST_AUC = 0.95
_LEAST_LEAD = 0.1  # in ROC-AUC, over the best of the other features
_MOST_SUSPECTS = 3
_ALPHA = 0.01
# So that wide tables stay quick, a few rows pick the features that are scored on all rows.
_SCREENED_ROWS, _CANDIDATES = 100, 100
_MOST_EXACT_PAIRS = 1000


def warn_of_lone_separators(samples: Samples, labels: pd.Series, entry: DatasetSpec) -> None:
    """Add a warning about such features, except those that ``keep`` lists."""
    table, codes = samples.values, pd.factorize(labels)[0]
    candidates = table.iloc[:, _screen_features(table, codes)]
    aucs = candidates.apply(lambda column: _auc(column.to_numpy(), codes))
    best = aucs.nlargest(_MOST_SUSPECTS + 1)
    if not (best >= _LEAST_AUC).any():  # the usual case, which need not import scipy.stats
        return
    real = best[[_beyond_chance(table[name], codes, table.shape[1]) for name in best.index]]
    suspects, others = real[real >= _LEAST_AUC], real[real < _LEAST_AUC]
    if not 0 < len(suspects) <= _MOST_SUSPECTS or (others > suspects.max() - _LEAST_LEAD).any():
        return
    kept = [find_name(name, table.columns) for name in entry.keep]
    if len(suspects := suspects.drop(kept, errors="ignore")):
        verb = "alone nearly separates" if len(suspects) == 1 else "each alone nearly separate"
        names = listing(sorted(suspects.index))
        samples.warnings.append(
            f"{names} {verb} the classes (ROC-AUC {suspects.min():.2f}), and no "
            "other feature comes near. A record number, a batch or a consequence of the diagnosis "
            "makes every score meaningless: list it under `drop`. List a real marker under `keep`."
        )


def _screen_features(table: pd.DataFrame, codes: np.ndarray) -> np.ndarray:
    """The positions of the features whose mean ranks differ most between the classes."""
    n_each = max(5, _SCREENED_ROWS // (codes.max() + 1))
    shuffled = pd.Series(codes).sample(frac=1, random_state=0)
    drawn = shuffled.groupby(shuffled).head(n_each)
    ranks = pd.DataFrame(_missing_lowest(table.iloc[drawn.index].to_numpy())).rank().to_numpy()
    means = [ranks[drawn.to_numpy() == code].mean(axis=0) for code in drawn.unique()]
    return np.argsort(-np.var(means, axis=0), kind="stable")[:_CANDIDATES]


def _auc(values: np.ndarray, codes: np.ndarray) -> float:
    """The mean over pairs of classes, each in its better direction."""
    return max(
        _pairwise_auc(values[rows], codes[rows])
        for values, rows in _with_and_without_gaps(values, codes)
    )


def _with_and_without_gaps(
    values: np.ndarray, codes: np.ndarray
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Values and rows to judge by. Gaps can give the class away, or hide that the values do."""
    present = ~np.isnan(values)
    views = [(_missing_lowest(values), np.ones_like(present))]
    if not present.all() and (np.bincount(codes, present) >= np.bincount(codes) / 2).all():
        views.append((values, present))
    return views


def _pairwise_auc(values: np.ndarray, codes: np.ndarray) -> float:
    levels, level_of = np.unique(values, return_inverse=True)
    sizes = np.bincount(codes)
    shares = np.zeros((len(levels), len(sizes)))
    np.add.at(shares, (level_of, codes), 1 / sizes[codes])
    aucs = shares.T @ (shares.cumsum(axis=0) - shares / 2)
    return float(np.maximum(aucs, 1 - aucs)[np.triu_indices(len(sizes), 1)].mean())


def _beyond_chance(column: pd.Series, codes: np.ndarray, n_features: int) -> bool:
    """Whether the two largest classes differ by more than the luckiest of so many features."""
    largest = np.argsort(-np.bincount(codes), kind="stable")[:2]
    for values, rows in _with_and_without_gaps(column.to_numpy(), codes):
        first, second = (values[rows & (codes == code)] for code in largest)
        method = "exact" if len(first) * len(second) <= _MOST_EXACT_PAIRS else "asymptotic"
        if scipy.stats.mannwhitneyu(first, second, method=method).pvalue * n_features < _ALPHA:
            return True
    return False


def _missing_lowest(values: np.ndarray) -> np.ndarray:
    return np.nan_to_num(values, nan=np.finfo(values.dtype).min)
