"""What the models that own a layout share: how it is fitted, and how they are saved."""

from collections.abc import Mapping
from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, clone
from sklearn.frozen import FrozenEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from aggmap.archive import Arrays, StrPath, add_prefix, read_archive, strip_prefix, write_archive
from aggmap.errors import InputError
from aggmap.maps.aggmap import AggMap
from aggmap.maps.layout import Layout, layout_from_state

FORMAT_VERSION = 1


class MappedModel(BaseEstimator):
    """A model of a table's feature maps. A subclass adds its own parts to `state`."""

    layout: Layout | FrozenEstimator | None
    layout_: Layout

    @property
    def n_features_in_(self) -> int:
        return self.layout_.n_features_in_

    @property
    def feature_names_in_(self) -> np.ndarray:
        return self.layout_.feature_names_in_

    def set_params(self, **params: Any) -> Self:
        """As scikit-learn's. ``layout__n_channels`` and the like also reach the default layout."""
        searches_layout = any(name.startswith("layout__") for name in params)
        if searches_layout and params.get("layout", self.layout) is None:
            params["layout"] = AggMap()
        return super().set_params(**params)

    def save(self, path: StrPath) -> None:
        """Write the settings, layout and weights: no pickle, and no training data."""
        write_archive(path, type(self).__name__, FORMAT_VERSION, *self.state())

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Read what `save` wrote. No stored code is run."""
        return cls.from_state(*read_archive(path, cls.__name__, FORMAT_VERSION))

    def state(self) -> tuple[dict[str, Any], Arrays]:
        """The fitted model as JSON-ready settings and plain arrays."""
        check_is_fitted(self)
        params = self.get_params(deep=False)
        del params["layout"]
        if isinstance(params["random_state"], np.random.RandomState):
            params["random_state"] = None
        settings, arrays = self.layout_.state()
        return {"params": params, "layout": settings}, add_prefix("layout/", arrays)

    @classmethod
    def from_state(cls, settings: Mapping[str, Any], arrays: Arrays) -> Self:
        """The inverse of `state`."""
        layout = layout_from_state(settings["layout"], strip_prefix("layout/", arrays))
        model = cls(clone(layout), **settings["params"])
        model.layout_ = layout
        return model

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _fit_layout(self, X: ArrayLike, seed: int) -> Layout:
        if isinstance(self.layout, FrozenEstimator):
            return copy(self.layout.estimator)  # its owner may refit it later
        if not isinstance(self.layout, Layout | None):
            raise InputError(f"layout must be a layout such as AggMap(), not {self.layout!r}.")
        layout = AggMap() if self.layout is None else clone(self.layout)
        if layout.random_state is None:
            layout.set_params(random_state=seed)
        return layout.fit(X)
