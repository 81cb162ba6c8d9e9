"""Stratified folds that keep each group of samples, such as a patient's, together."""

import numpy as np
import pandas as pd


def assign_folds(codes: np.ndarray, groups: np.ndarray, n_folds: int, seed: int) -> np.ndarray:
    """Each sample's fold: groups are shuffled, then go to the folds in turn, class by class.

    A group with samples of several classes counts for the rarest. Unlike scikit-learn's
    StratifiedGroupKFold, this puts a class into as many folds as it has such groups.
    """
    group_of_sample, strata = group_strata(codes, groups)
    shuffled = np.random.default_rng(seed).permutation(len(strata))
    order = shuffled[np.argsort(strata[shuffled], kind="stable")]
    return (np.argsort(order) % n_folds)[group_of_sample]


def group_strata(codes: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each sample's group as a number, and each group's rarest class as its rank in size."""
    _, group_of_sample = np.unique(groups, return_inverse=True)
    rarity = np.argsort(np.argsort(np.bincount(codes), kind="stable"))
    return group_of_sample, pd.Series(rarity[codes]).groupby(group_of_sample).min().to_numpy()
