"""The classifier of Sokolovska et al. (2016): a sparse model on what a deep SOM selects."""

import numpy as np
from numpy.typing import ArrayLike

from aggmap.models.lasso import LassoClassifier
from aggmap.models.som_selector import DeepSOMSelector


class DeepSOMClassifier(LassoClassifier):
    """A `LassoClassifier` that may use only the features kept by a `DeepSOMSelector`.

    It takes the parameters of both. With a fixed ``random_state``, fits that differ only in
    ``penalty`` or ``l1_ratio`` share their maps, so searching those costs little.

    Attributes
    ----------
    selector_ : DeepSOMSelector
    coef_ : ndarray of shape (n_classes, n_features)
        Over all features of the table; zero outside the selection.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> table, labels = load_breast_cancer(return_X_y=True, as_frame=True)
    >>> model = DeepSOMClassifier(random_state=0).fit(table, labels)
    >>> list(model.signature())
    ['class', 'feature', 'weight']
    >>> model.selector_.describe_levels()["depth"].tolist()
    [1, 2, 3]
    """

    def __init__(
        self,
        penalty: float = 0.1,
        l1_ratio: float = 1.0,
        *,
        n_units: int = 100,
        n_levels: int = 3,
        n_passes: int = 20,
        feature_groups: ArrayLike | None = None,
        supervised: bool = False,
        n_trials: int = 40,
        random_state: int | None = None,
    ) -> None:
        super().__init__(penalty, l1_ratio, random_state)
        self.n_units = n_units
        self.n_levels = n_levels
        self.n_passes = n_passes
        self.feature_groups = feature_groups
        self.supervised = supervised
        self.n_trials = n_trials

    def _candidates(self, table: np.ndarray, codes: np.ndarray) -> np.ndarray:
        settings = {name: getattr(self, name) for name in DeepSOMSelector().get_params()}
        self.selector_ = DeepSOMSelector(**settings).fit(table, codes)
        return self.selector_.selected_
