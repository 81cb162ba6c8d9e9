"""What every epoch-trained estimator shares: targets, the loop over epochs and early stopping.

Keras is imported on the first fit or prediction. A fitted estimator holds only NumPy arrays.
"""

from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from math import ceil
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils import check_consistent_length, check_random_state
from sklearn.utils.validation import check_is_fitted
from tqdm.auto import tqdm

from aggmap.archive import Arrays, StrPath, add_prefix, strip_prefix
from aggmap.errors import InputError, listing
from aggmap.models.neural.blueprint import Blueprint
from aggmap.models.neural.checkpoint import Checkpoint, remove_checkpoint
from aggmap.models.settings import check_settings

if TYPE_CHECKING:
    from aggmap.models.neural.inputs import Expand, Samples
    from aggmap.models.neural.network import Network


@dataclass(frozen=True)
class Examples:
    """Prepared rows (n, features), their targets (n, outputs) and their weights in the loss."""

    rows: np.ndarray
    targets: np.ndarray
    weights: np.ndarray


@dataclass
class Progress:
    """How far a training has come. Beside the network itself, this is all that it remembers."""

    history: list[dict[str, float]] = field(default_factory=list)  # of the finished epochs
    order: np.ndarray = field(default_factory=lambda: np.arange(0))  # of this epoch's rows
    n_steps_taken: int = 0  # in this epoch
    loss_sum: float = 0.0  # of those steps
    best_merit: list[float] = field(default_factory=lambda: [-np.inf, -np.inf])
    best_epoch: int = 0
    best_weights: Arrays = field(default_factory=dict)

    @property
    def epoch(self) -> int:
        return len(self.history) + 1

    def state(self) -> tuple[dict[str, Any], Arrays]:
        numbers = dict(vars(self))
        arrays = {"order": numbers.pop("order")} | add_prefix("best/", numbers.pop("best_weights"))
        return numbers, arrays

    @classmethod
    def from_state(cls, numbers: dict[str, Any], arrays: Arrays) -> Self:
        return cls(**numbers, order=arrays["order"], best_weights=strip_prefix("best/", arrays))


class EpochEstimator(BaseEstimator):
    """Base of the networks. A subclass prepares the rows and names the architecture."""

    trains_with_keras = True

    weights_: Arrays
    epochs: int
    patience: int
    batch_size: int | None
    learning_rate: float
    random_state: Any
    verbose: bool
    monitor = "loss"
    rescore_training = False

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        X_val: ArrayLike | None = None,
        y_val: Any = None,
        checkpoint: StrPath | None = None,
    ) -> Self:
        """Train the network.

        Parameters
        ----------
        X : DataFrame or array of shape (n_samples, n_features)
        y : array of shape (n_samples,)
        X_val, y_val : optional
            Samples that only choose the epoch: training stops after ``patience`` epochs
            without gain and keeps the best one. Nothing else is fitted on them.
        checkpoint : path, optional
            A file for the training's state, saved every minute and removed at the end. After a
            kill, the same call with the same ``random_state`` goes on from it, to the same result.
        """
        if self.__sklearn_is_fitted__():
            del self.weights_  # a failed refit must not leave a half-new model
        self.check_params()
        refuse_no_target(y)
        if (X_val is None) != (y_val is None):
            raise InputError("X_val and y_val go together: pass both or neither.")
        check_consistent_length(X, y)
        check_consistent_length(X_val, y_val)
        seed = int(check_random_state(self.random_state).randint(2**31 - 1))
        if X_val is None:
            X, y, X_val, y_val = self._hold_out(X, y, seed)

        self._learn_targets(y)
        self._learn_rows(X, seed)
        training = self._examples(X, y)
        validation = None if X_val is None else self._examples(X_val, y_val)
        self.weights_ = self._train(training, validation, np.random.default_rng(seed), checkpoint)
        remove_checkpoint(checkpoint)
        return self

    def check_params(self) -> None:
        check_settings(self.get_params(deep=False))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "weights_")

    def _train(
        self,
        training: Examples,
        validation: Examples | None,
        rng: np.random.Generator,
        checkpoint_path: StrPath | None,
    ) -> Arrays:
        samples = self._samples(training.rows)
        held_out = (validation, self._samples(validation.rows)) if validation else None
        hidden = None if self.verbose else True  # None: shown on a terminal only
        bar = tqdm(total=self.epochs, unit="epoch", leave=False, disable=hidden)
        with self._cached_network() as network, bar:
            network.start(rng)
            identity = (
                self._training_settings(),
                training,
                validation,
                samples.as_array(np.arange(1)),
            )
            checkpoint = Checkpoint(checkpoint_path, network, rng, identity)
            saved = checkpoint.resume()
            progress = Progress.from_state(*saved) if saved else Progress()
            for epoch in range(progress.epoch, self.epochs + 1):
                if not progress.n_steps_taken:
                    progress.order = rng.permutation(len(samples))
                loss = self._finish_epoch(network, training, samples, progress, checkpoint)
                record, merit = self._judge_epoch(network, (training, samples), held_out, epoch)
                progress.history.append({"loss": loss} | record)
                bar.set_postfix(progress.history[-1], refresh=False)
                bar.update(epoch - bar.n)

                if merit is not None and merit > progress.best_merit:
                    progress.best_merit, progress.best_epoch = merit, epoch
                    progress.best_weights = network.weights()
                elif validation is not None and epoch - progress.best_epoch >= self.patience:
                    break
        # The last step's loss is never computed, and a ReLU can hide a NaN from the others.
        squares = [np.vdot(array, array) for array in progress.best_weights.values()]
        self._refuse_divergence(float(np.sum(squares)), progress.best_epoch)
        self.best_epoch_ = progress.best_epoch
        self.history_ = pd.DataFrame(progress.history, pd.RangeIndex(1, epoch + 1, name="epoch"))
        return progress.best_weights

    def _finish_epoch(
        self,
        network: "Network",
        training: Examples,
        samples: "Samples",
        progress: Progress,
        checkpoint: Checkpoint,
    ) -> float:
        """Take the epoch's remaining steps, and return the mean loss of all."""
        n_rows = len(samples)
        size = min(self.batch_size or n_rows, n_rows)
        n_steps = ceil(n_rows / size)
        # A short last batch is filled up with rows that weigh nothing. Its loss is unchanged,
        # while shapes stay fixed and batch normalisation never sees a lone sample.
        batches = np.resize(progress.order, (n_steps, size))
        targets, weights = training.targets[batches], training.weights[batches]
        n_last = n_rows - (n_steps - 1) * size
        weights[-1] *= (np.arange(size) < n_last) * size / n_last
        rates = self._rates((progress.epoch - 1 + np.arange(n_steps) / n_steps) / self.epochs)
        while progress.n_steps_taken < n_steps:
            start = progress.n_steps_taken
            part = slice(start, min(start + network.steps_per_call(size), n_steps))
            steps = batches[part], targets[part], weights[part], rates[part]
            progress.loss_sum += network.train(samples, *steps)
            progress.n_steps_taken = part.stop
            self._refuse_divergence(progress.loss_sum, progress.epoch)
            if checkpoint.is_due:
                checkpoint.save(*progress.state())
        loss = progress.loss_sum / n_steps
        progress.n_steps_taken, progress.loss_sum = 0, 0.0
        return loss

    def _judge_epoch(
        self,
        network: "Network",
        training: tuple[Examples, "Samples"],
        validation: tuple[Examples, "Samples"] | None,
        epoch: int,
    ) -> tuple[dict[str, float], list[float] | None]:
        """What the history records of an epoch, and its merit if its weights may be kept."""
        if validation is None and not self.rescore_training and epoch < self.epochs:
            return {}, None
        network.recompute_batch_norm(training[1])
        if validation is None and not self.rescore_training:
            return {}, [0.0, 0.0]
        examples, samples = validation or training
        outputs = network.run(samples)
        self._refuse_divergence(outputs.sum(), epoch)
        loss = self._loss(outputs, examples)
        if validation is None:
            return {"rescored_loss": loss}, [-loss, 0.0]
        score = self._score(outputs, examples)
        return {"val_loss": loss, "val_score": score}, [score, -loss]  # the loss breaks ties

    def _training_settings(self) -> str:
        """The parameters, less those that show in the samples or the seed, or change nothing."""
        params = self.get_params(deep=False)
        return repr(
            {k: params[k] for k in params if k not in ("layout", "random_state", "verbose")}
        )

    def _refuse_divergence(self, value: float, epoch: int) -> None:
        if not np.isfinite(value):
            raise InputError(
                f"{type(self).__name__} diverged in epoch {epoch}: it computed {value}. "
                f"Lower learning_rate (now {self.learning_rate:g}), or scale the features."
            )

    def _examples(self, X: ArrayLike, y: ArrayLike) -> Examples:
        return Examples(self._rows(X), *self._targets(y))

    def _outputs(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return self._run(self._samples(self._rows(X)))

    def _run(self, samples: "Samples") -> np.ndarray:
        with self._cached_network() as network:
            network.load(self.weights_)
            outputs = network.run(samples)
        if not (finite := np.isfinite(outputs).all(axis=1)).all():
            raise InputError(
                f"Rows {listing(np.flatnonzero(~finite))} of X lie so far outside the training "
                "range that the network overflows. Check their units."
            )
        return outputs

    def _samples(self, rows: np.ndarray) -> "Samples":
        from aggmap.models.neural.inputs import Samples

        return Samples(rows, self._expand())

    def _cached_network(self) -> AbstractContextManager["Network"]:
        from aggmap.models.neural.network import cached_network

        return cached_network(self._blueprint())

    def _rates(self, progress: np.ndarray) -> np.ndarray:
        """The learning rates of the steps that lie these shares of the way through the fit."""
        return np.full_like(progress, self.learning_rate)

    def _hold_out(self, X: Any, y: Any, seed: int) -> tuple[Any, Any, Any, Any]:
        """Training and validation samples, when the caller gave none of the latter."""
        return X, y, None, None

    def _learn_rows(self, X: ArrayLike, seed: int) -> None:
        """Fit whatever `_rows` needs, on the training samples."""
        raise NotImplementedError

    def _rows(self, X: ArrayLike) -> np.ndarray:
        """The compact float32 form in which samples are held."""
        raise NotImplementedError

    def _expand(self) -> "Expand | None":
        """What turns a few rows into the network's input; None if it takes them as they are."""
        return None

    def _blueprint(self) -> Blueprint:
        raise NotImplementedError

    def _learn_targets(self, y: ArrayLike) -> None:
        raise NotImplementedError

    def _targets(self, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """Float32 targets (n, outputs) and weights (n,)."""
        raise NotImplementedError

    def _loss(self, outputs: np.ndarray, examples: Examples) -> float:
        raise NotImplementedError

    def _score(self, outputs: np.ndarray, examples: Examples) -> float:
        """The monitored value: higher is better."""
        return -self._loss(outputs, examples)


def refuse_no_target(y: ArrayLike | None) -> None:
    if y is None:
        raise InputError("This estimator requires y to be passed, but the target y is None.")
