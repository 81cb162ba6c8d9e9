"""AggMap (Shen et al. 2022): similar features become neighbours, clusters become channels."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from aggmap.errors import InputError
from aggmap.maps.embeddings import EMBEDDINGS, embed, with_constants
from aggmap.maps.geometry import Geometry
from aggmap.maps.grid import SOLVERS, assign_cells, available_solver
from aggmap.maps.layout import Features, Layout
from aggmap.maps.limits import MAX_FEATURES_TWO_MATRICES, check_feature_count
from aggmap.maps.parameters import check_choice, check_count
from aggmap.maps.quality import neighbour_distance

# Within these limits, a further start of UMAP costs less than an epoch of training.
_SEVERAL_STARTS, _FEWEST_SAMPLES, _MOST_FEATURES = 5, 1_000, 1_024


class AggMap(Layout):
    """Turn a table of unordered features into multi-channel images.

    Features are embedded in the plane by their distances, and each is assigned a cell of a
    near-square grid. A tree of the same distances is cut into channels. Columns are known by
    name, so their order never matters; those of an array are called x0, x1, ...

    Parameters
    ----------
    n_channels : int, default=5
        Clusters cut from the complete-linkage tree; at most one for each varying feature.
    scaling : {"minmax", "clipped", "root", "standard", None}, default="minmax"
        By the statistics of the fitted table. "clipped" is min-max held within 0 and 1, and
        "root" its square root, for heavy tails. These two give a missing value the feature's
        median, and the others 0. A feature that was constant becomes 0, unless this is None.
    imputer : estimator, optional
        Such as scikit-learn's ``SimpleImputer``. Its ``statistics_`` replace missing values before
        the scaling, in place of the above.
    variance_threshold : float, optional
        Keep only the features whose variance is above it.
    max_features : int, optional
        Keep only this many, those of the highest variance.
    feature_groups : mapping or sequence, optional
        The group of each feature, by name or by column. Groups replace the clusters as channels.
    shape : (int, int), optional
        Pad the grid with zeros to these rows and columns.
    geometry : Geometry, optional
        Another layout's ``geometry_``. `fit` then only cuts its tree and learns the scaling, and
        only ``n_channels``, ``scaling``, ``imputer``, ``feature_groups`` and ``shape`` count.
    metric : str, DataFrame or ndarray, default="correlation"
        "correlation", "cosine", "euclidean", "jaccard", "hamming", "dice", or a square matrix of
        distances between features: labelled by name, or in the order of the columns.
    embedding : {"umap", "tsne", "mds", "spectral"}, default="umap"
    n_neighbors : int, default=15
    min_dist : float, default=0.1
    spread : float, default=1.0
        These three are UMAP's.
    embedding_params : dict, optional
        Further arguments of ``umap.UMAP``, or of scikit-learn's ``TSNE`` or ``smacof``. The
        spectral embedding takes ``gamma``.
    n_starts : int or "auto", default="auto"
        UMAP can settle in a folded layout. It is run with this many seeds, and the map is kept in
        which features lie closest to their nearest neighbours. "auto" is 5 for 1,000 samples or
        more of at most 1,024 features, and otherwise 1. The other embeddings run once.
    solver : {"auction", "lapjv"}, default="auction"
        Both give an optimal assignment. The auction is faster, and serves where ``lapjv`` is not
        installed. ``geometry_.solver`` says which one ran.
    random_state : int or RandomState, optional

    Attributes
    ----------
    features_ : ndarray of shape (n_kept,)
        The names of the kept features, sorted.
    positions_ : DataFrame of shape (n_kept, 5)
        By feature: ``row``, ``column`` and ``channel`` in the image, ``x`` and ``y`` in the
        embedding.
    image_shape_ : (rows, columns, channels)
    channel_names_ : list of str
    offset_, factor_ : ndarray of shape (n_kept,)
        A scaled value is ``(x - offset_) * factor_``, before any clipping and root.
    geometry_ : Geometry

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> table = load_breast_cancer(as_frame=True).data
    >>> layout = AggMap(random_state=0).fit(table)
    >>> layout.transform(table).shape
    (569, 6, 5, 5)
    >>> layout.with_channels(1).image_shape_
    (6, 5, 1)
    """

    n_starts: int | str = "auto"  # for maps that were pickled without it, within a final model

    def __init__(
        self,
        n_channels: int = 5,
        *,
        scaling: str | None = "minmax",
        imputer: Any = None,
        variance_threshold: float | None = None,
        max_features: int | None = None,
        feature_groups: Any = None,
        shape: tuple[int, int] | None = None,
        geometry: Geometry | None = None,
        metric: Any = "correlation",
        embedding: str = "umap",
        n_neighbors: int = 15,
        min_dist: float = 0.1,
        spread: float = 1.0,
        embedding_params: Mapping[str, Any] | None = None,
        n_starts: int | str = "auto",
        solver: str = "auction",
        random_state: Any = None,
    ) -> None:
        super().__init__(
            n_channels,
            scaling=scaling,
            imputer=imputer,
            variance_threshold=variance_threshold,
            max_features=max_features,
            feature_groups=feature_groups,
            shape=shape,
            geometry=geometry,
            metric=metric,
            random_state=random_state,
        )
        self.embedding = embedding
        self.n_neighbors = n_neighbors
        self.min_dist = min_dist
        self.spread = spread
        self.embedding_params = embedding_params
        self.n_starts = n_starts
        self.solver = solver

    def check_params(self) -> None:
        super().check_params()
        check_choice("embedding", self.embedding, EMBEDDINGS)
        check_choice("solver", self.solver, SOLVERS)
        check_count("n_neighbors", self.n_neighbors, least=2)
        if self.n_starts != "auto":
            check_count("n_starts", self.n_starts)
        if not 0 <= self.min_dist <= self.spread:
            raise InputError(f"min_dist must be from 0 to spread={self.spread}: {self.min_dist}.")

    def _check_features(self, names: list[str]) -> None:
        super()._check_features(names)
        if self.solver == "lapjv":
            check_feature_count(len(names), MAX_FEATURES_TWO_MATRICES, "The solver lapjv")

    def place(self, features: Features) -> tuple[np.ndarray, np.ndarray]:
        n_starts = self._count_starts(features)
        if n_starts == 1:
            return self._place_once(features, features.seed)
        maps = [self._place_once(features, (features.seed + i) % 2**32) for i in range(n_starts)]
        scores = [
            neighbour_distance(cells[features.varies], features.distances, self.n_neighbors)
            for _, cells in maps
        ]
        return maps[np.argmin(scores)]

    def _solver_used(self) -> str:
        return available_solver(self.solver)

    def _count_starts(self, features: Features) -> int:
        if self.embedding != "umap" or len(features.distances) <= 3:
            return 1
        if self.n_starts != "auto":
            return int(self.n_starts)
        cheap = features.n_samples >= _FEWEST_SAMPLES and len(features.names) <= _MOST_FEATURES
        return _SEVERAL_STARTS if cheap else 1

    def _place_once(self, features: Features, seed: int) -> tuple[np.ndarray, np.ndarray]:
        params = dict(self.embedding_params or {})
        if self.embedding == "umap":
            params = {n: getattr(self, n) for n in ("n_neighbors", "min_dist", "spread")} | params
        points = embed(self.embedding, features.distances, seed, **params)
        embedding = with_constants(points, features.varies)
        return embedding, assign_cells(embedding, self.solver)
