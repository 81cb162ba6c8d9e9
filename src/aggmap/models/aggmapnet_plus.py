"""AggMapNet+: several small networks on turned maps, beside a linear path. It needs no settings."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from math import ceil
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.base import ClassifierMixin
from sklearn.frozen import FrozenEstimator
from sklearn.utils import check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.validation import check_is_fitted
from tqdm.auto import tqdm

from aggmap.archive import Arrays, StrPath, add_prefix, strip_prefix
from aggmap.errors import InputError, listing
from aggmap.folds import assign_folds
from aggmap.maps.layout import Layout
from aggmap.models.augmented import BATCH_SIZE, Augmentation, train_augmented
from aggmap.models.epoch_classifier import encode_classes
from aggmap.models.linear_path import LinearPath, Tuned, path_weights, tune_penalty
from aggmap.models.mapped import MappedModel
from aggmap.models.neural.blueprint import Blueprint
from aggmap.models.neural.checkpoint import remove_checkpoint
from aggmap.models.settings import check_settings

if TYPE_CHECKING:
    from aggmap.models.neural.inputs import Expand, Samples
    from aggmap.models.neural.network import Network


_N_FOLDS = 5
_STEPS, _FEWEST_EPOCHS = 400, 40
_LAYERS = {"kernel_size": 5, "n_blocks": 1, "dense": (128,), "dropout": 0.0, "batch_norm": False}


@dataclass(frozen=True)
class Member:
    """One network: its map, and its arrays as in `AggMapNetClassifier.weights_`."""

    layout: Layout
    medians: np.ndarray
    weights: Arrays

    def images(self, rows: np.ndarray) -> np.ndarray:
        # Less the median, a dense feature is centred and a sparse one stays sparse.
        return self.layout.to_images(rows - self.medians)

    def expand(self) -> "Expand":
        """`images` for tensors."""
        from aggmap.models.neural.inputs import to_maps

        return to_maps(self.layout, less=self.medians)

    def samples(self, rows: np.ndarray) -> "Samples":
        from aggmap.models.neural.inputs import Samples

        return Samples(rows, self.expand())


class AggMapNetPlusClassifier(ClassifierMixin, MappedModel):
    """Classify a table's samples by small AggMapNets and a logistic regression together.

    One network is trained for each inner fold, without that fold, on its own turn of the map and
    on mixed, noisy samples. Their mean logits are added to those of a ridge logistic regression.
    The scaling, the penalty and the weights of that sum are chosen on the same folds.

    Parameters
    ----------
    layout : Layout, default=AggMap()
        As for `AggMapNetClassifier`, but its scaling is always learnt anew, as one of ``scalings``.
    scalings : sequence of str, default=("clipped", "root")
        The layout's scalings to choose from, by the linear path's held-out loss.
    turn_maps : bool, default=True
        Turn the embedding for each member before it is assigned to the grid.
    mixup : bool, default=True
        Train on blends of two samples, and of their classes.
    swap_noise : float, default=0.15
        The share of a training sample's values that are taken from other samples.
    paths : {"both", "networks", "linear"}, default="both"
    epochs : int, default=100
        The most passes over a member's samples. Within that, it takes 400 steps of 16 samples,
        or 40 passes if those are more.
    random_state : int, optional
    verbose : bool, default=True
        Show a progress bar on a terminal.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    layout_ : Layout
        The map before any turn, with the chosen scaling.
    members_ : list of Member
    network_weight_ : float
        The logits are this times the members' mean, plus ``linear_(layout_.scale(X))``.
    linear_ : LinearPath
    inner_proba_ : ndarray of shape (n_samples, n_classes)
        Each training sample's probabilities, from the network and the regression that did not
        train on it. Having guided the choices, they flatter a little. They are not saved.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> table, labels = load_breast_cancer(return_X_y=True, as_frame=True)
    >>> model = AggMapNetPlusClassifier(random_state=0).fit(table[:400], labels[:400])
    >>> model.score(table[400:], labels[400:]) > 0.9
    True
    """

    trains_with_keras = True

    linear_: LinearPath

    def __init__(
        self,
        layout: Layout | FrozenEstimator | None = None,
        *,
        scalings: Sequence[str] = ("clipped", "root"),
        turn_maps: bool = True,
        mixup: bool = True,
        swap_noise: float = 0.15,
        paths: str = "both",
        epochs: int = 100,
        random_state: int | np.random.RandomState | None = None,
        verbose: bool = True,
    ) -> None:
        self.layout = layout
        self.scalings = scalings
        self.turn_maps = turn_maps
        self.mixup = mixup
        self.swap_noise = swap_noise
        self.paths = paths
        self.epochs = epochs
        self.random_state = random_state
        self.verbose = verbose

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        inner_folds: ArrayLike | None = None,
        checkpoint: StrPath | None = None,
    ) -> Self:
        """Train all parts.

        Parameters
        ----------
        X : DataFrame or array of shape (n_samples, n_features)
        y : array of shape (n_samples,)
        inner_folds : array of shape (n_samples,), optional
            Each sample's fold; by default five stratified ones. Where a patient has several
            samples, pass folds that keep them together, or the model will be too sure of itself.
        checkpoint : path, optional
            As for `AggMapNetClassifier`. Each member has a file, named by adding its number.
        """
        if self.__sklearn_is_fitted__():
            del self.linear_  # a failed refit must not leave a half-new model
        self.check_params()
        self.classes_, codes = encode_classes(y)
        check_consistent_length(X, codes, inner_folds)
        seed = int(check_random_state(self.random_state).randint(2**31 - 1))
        folds = self._folds(codes, inner_folds, seed)

        layout = self._fit_layout(X, seed)
        self.layout_, tuned = self._choose_scaling(layout, X, codes, folds)
        rows = self.layout_.scale(X)
        self.members_: list[Member] = []
        logits = {} if self.paths == "networks" else {"linear": tuned.logits}
        checkpoints = [checkpoint and f"{checkpoint}.{number}" for number in range(folds.max() + 1)]
        if self.paths != "linear":
            logits["networks"] = self._train_members(rows, codes, folds, seed, checkpoints)

        stack = np.stack(list(logits.values()), axis=-1)
        weights = path_weights(stack, codes)
        self.inner_proba_ = softmax(stack @ weights, axis=1)
        weight_of = dict(zip(logits, weights.tolist(), strict=True))
        self.network_weight_, share = (weight_of.get(it, 0.0) for it in ("networks", "linear"))
        linear = LinearPath.fit(rows, codes, tuned.inverse_penalty)
        self.linear_ = LinearPath(linear.kernel * np.float64(share), linear.bias * share)
        for path in checkpoints:
            remove_checkpoint(path)
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Probabilities of shape (n_samples, n_classes), in the order of ``classes_``."""
        check_is_fitted(self)
        return self.predict_scaled(self.layout_.scale(X))

    def predict_scaled(self, rows: np.ndarray) -> np.ndarray:
        """As `predict_proba`, for what ``layout_.scale`` gave."""
        outputs = []
        for member in self.members_:
            with self._cached_network() as network:
                network.load(member.weights)
                outputs.append(network.run(member.samples(rows)))
        return self.combine(self.linear_(rows), outputs)

    def input_gradients(
        self, scaled: np.ndarray, directions: np.ndarray | None = None
    ) -> np.ndarray:
        """As `AggMapNetClassifier.input_gradients`, of the sum of both paths' logits."""
        check_is_fitted(self)
        directions = np.eye(len(self.classes_)) if directions is None else directions
        linear = (directions @ self.linear_.kernel.T).astype(np.float32)
        total = np.repeat(linear[None], len(scaled), axis=0)
        for member in self.members_:
            with self._cached_network() as network:
                network.load(member.weights)
                own = network.input_gradients(member.samples(scaled), directions)
            total += self.network_weight_ / len(self.members_) * own
        return total

    def combine(self, linear: np.ndarray, outputs: Sequence[np.ndarray]) -> np.ndarray:
        """Probabilities from the logits of the linear path and of each member."""
        networks = self.network_weight_ * np.mean(outputs, axis=0) if outputs else 0
        return softmax(linear + networks, axis=-1)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The most probable class of each sample."""
        codes = self.predict_proba(X).argmax(axis=1)
        return self.classes_[codes]

    def state(self) -> tuple[dict[str, Any], Arrays]:
        """The fitted model as JSON-ready settings and plain arrays."""
        settings, arrays = super().state()
        settings |= {"n_members": len(self.members_), "network_weight": self.network_weight_}
        arrays["classes"] = np.array(self.classes_.tolist())
        arrays |= add_prefix("linear/", vars(self.linear_))
        for number, member in enumerate(self.members_):
            arrays[f"cells{number}"] = member.layout.geometry_.cells
            arrays[f"medians{number}"] = member.medians
            arrays |= add_prefix(f"weights{number}/", member.weights)
        return settings, arrays

    @classmethod
    def from_state(cls, settings: Mapping[str, Any], arrays: Arrays) -> Self:
        """The inverse of `state`."""
        model = super().from_state(settings, arrays)
        model.scalings = tuple(model.scalings)
        model.classes_ = arrays["classes"]
        model.members_ = [
            Member(
                model.layout_.with_cells(arrays[f"cells{number}"]),
                arrays[f"medians{number}"],
                strip_prefix(f"weights{number}/", arrays),
            )
            for number in range(settings["n_members"])
        ]
        model.network_weight_ = settings["network_weight"]
        model.linear_ = LinearPath(**strip_prefix("linear/", arrays))
        return model

    def check_params(self) -> None:
        check_settings(self.get_params(deep=False))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "linear_")

    def _folds(self, codes: np.ndarray, given: ArrayLike | None, seed: int) -> np.ndarray:
        if given is None:
            folds = assign_folds(codes, np.arange(len(codes)), _N_FOLDS, seed)
        else:
            folds, _ = pd.factorize(column_or_1d(given), sort=True, use_na_sentinel=False)
        if len(lone := self.classes_[pd.Series(folds).groupby(codes).nunique() < 2]):
            raise InputError(
                f"Each class needs samples in at least two inner folds, unlike {listing(lone)}. "
                "Leave out a class of 1 sample, or pass other inner_folds."
            )
        return folds

    def _choose_scaling(
        self, layout: Layout, X: ArrayLike, codes: np.ndarray, folds: np.ndarray
    ) -> tuple[Layout, Tuned]:
        layouts = (layout.with_scaling(scaling, X) for scaling in self.scalings)
        tried = ((each, tune_penalty(each.scale(X), codes, folds)) for each in layouts)
        return min(tried, key=lambda pair: pair[1].loss)

    def _train_members(
        self,
        rows: np.ndarray,
        codes: np.ndarray,
        folds: np.ndarray,
        seed: int,
        checkpoints: Sequence[StrPath | None],
    ) -> np.ndarray:
        """Fill ``members_``, and return each sample's logits from the one that held it out."""
        targets = np.eye(len(self.classes_), dtype=np.float32)[codes]
        augmentation = Augmentation(self.mixup, self.swap_noise)
        logits, n_folds = np.empty(targets.shape), folds.max() + 1
        hidden = None if self.verbose else True  # None: shown on a terminal only
        for number in tqdm(range(n_folds), unit="network", leave=False, disable=hidden):
            held, rng = folds == number, np.random.default_rng([seed, number])
            turn = 90 * number / n_folds  # a quarter turn would give the same map again
            layout = self.layout_.turned(turn) if self.turn_maps and turn else self.layout_
            epoch = np.sum(~held) / BATCH_SIZE
            n_steps = ceil(min(max(_STEPS, _FEWEST_EPOCHS * epoch), self.epochs * epoch))
            member = Member(layout, np.median(rows[~held], axis=0), {})
            with self._cached_network() as network:
                training = rows[~held], member.expand(), targets[~held]
                weights = train_augmented(
                    network, *training, augmentation, n_steps, rng, checkpoints[number]
                )
                logits[held] = network.run(member.samples(rows[held]))
            self.members_.append(replace(member, weights=weights))
        return logits

    def _cached_network(self) -> AbstractContextManager["Network"]:
        from aggmap.models.neural.network import cached_network

        sizes = {"shape": self.layout_.image_shape_, "n_outputs": len(self.classes_), **_LAYERS}
        return cached_network(Blueprint("aggmapnet", tuple(sizes.items())))
