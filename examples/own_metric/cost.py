"""The cost of a test's mistakes, where a missed case is worse than a false alarm."""

import numpy as np


def mean_cost(truth: np.ndarray, predicted: np.ndarray, missed_case: float = 1) -> float:
    return np.mean((truth != predicted) * np.where(truth == 1, missed_case, 1))
