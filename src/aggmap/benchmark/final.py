"""Final models: refitted on all labelled samples, saved, and used on new ones."""

import pickle
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import cloudpickle
import numpy as np
import pandas as pd
import sklearn
from sklearn.pipeline import Pipeline

from aggmap.archive import Arrays, StrPath, add_prefix, read_archive, strip_prefix, write_archive
from aggmap.benchmark.coefficients import linear_coefficients
from aggmap.benchmark.fitting import predict
from aggmap.benchmark.narrowing import narrowed
from aggmap.benchmark.plain_steps import has_plain_steps, step_from_state, step_state
from aggmap.benchmark.preprocessing import with_low_values
from aggmap.columns import as_pandas, match_columns, refuse_empty_samples
from aggmap.datasets.missing import MissingCodes, blank_codes
from aggmap.datasets.ranges import TrainingRanges
from aggmap.datasets.record import Dataset
from aggmap.datasets.transforms import apply_transform
from aggmap.errors import InputError
from aggmap.explain.dispatch import adapter_for
from aggmap.explain.effects import effect_explain
from aggmap.models.aggmapnet import AggMapNetClassifier
from aggmap.models.aggmapnet_plus import AggMapNetPlusClassifier
from aggmap.models.average import WeightedAverage
from aggmap.models.blend import BlendClassifier
from aggmap.models.rank_ridge import RankRidgeClassifier
from aggmap.spec.cell import Cell
from aggmap.spec.dataset import DatasetSpec, Transform

_KIND, _VERSION = "final model", 3
_PLAIN_FIELDS = ("features", "classes", "transform", "chosen")
# Any other transform, such as counts per million, needs all of a sample's values.
_OF_SINGLE_VALUES = ("log2p1", "log10", "clip", "floor")
# Values to explain in one job: for a model without a shortcut, each costs a row's prediction.
_MOST_VALUES_EXPLAINED = 2 * 10**7
_MOST_VALUES_PREDICTED = 2 * 10**9
# The models that are saved as plain arrays, by their key in a file's settings.
_PLAIN_MODELS: dict[str, Any] = {
    "network": AggMapNetClassifier,
    "plus": AggMapNetPlusClassifier,
    "blend": BlendClassifier,
    "rank_ridge": RankRidgeClassifier,
}


@dataclass(frozen=True)
class FinalModel:
    """A fitted method together with what it needs to score samples as they come.

    It has seen every labelled sample, so it has no test score of its own.

    Attributes
    ----------
    model : estimator
        Takes the transformed table, and predicts positions in ``classes``.
    features : list of str
        The columns that new samples must have. Those that the model's filter, panel or selection
        dropped are not among them, unless ``transform`` needs whole samples.
    classes : list of str
    transform : str or dict or None
        The dataset's ``transform``.
    chosen : dict
        The setting that inner folds chose.
    ranges : TrainingRanges or None
        What the training samples were like. Files of format version 1 have none.
    missing_codes : list of float, or one for each block
        The numbers that mean "not measured" in the training file, and so in new samples.
    means : ndarray of shape (n_features,) or None
        Of the transformed training samples: the explainers' background. From format version 3.
    coefficients : DataFrame or None
        For a panel or selection whose log-odds are linear in the transformed values.

    Examples
    --------
    >>> final = FinalModel.load("results/study/models/sepsis/aggmapnet.model")  # doctest: +SKIP
    >>> final.predict_proba(pd.read_csv("new.csv", index_col=0))  # doctest: +SKIP
    """

    model: Any = field(repr=False)
    features: list[str] = field(repr=False)
    classes: list[str]
    transform: Any
    chosen: dict[str, Any]
    ranges: TrainingRanges | None = field(default=None, repr=False)
    missing_codes: MissingCodes = field(default_factory=list)
    means: np.ndarray | None = field(default=None, repr=False)
    coefficients: pd.DataFrame | None = field(default=None, repr=False)

    @classmethod
    def of(cls, model: Any, chosen: Mapping[str, Any], cell: Cell, dataset: Dataset) -> Self:
        """From the ``model`` that ``cell`` gave on all of ``dataset``."""
        entry, table, coefficients = cell.task.entry, dataset.table, None
        model, features = narrowed(model, table, bool(cell.method.panel))
        if cell.method.needs_few_features:
            coefficients = linear_coefficients(model, table[features], dataset.classes)
        if all(step.name in _OF_SINGLE_VALUES for step in entry.transforms):
            table = table[features]
        written = DatasetSpec.parse({"transform": entry.transforms or None}).to_dict()
        return cls(
            model,
            features=list(table.columns),
            classes=list(dataset.classes),
            transform=written.get("transform"),
            chosen=dict(chosen),
            ranges=TrainingRanges.of(table, entry.transforms),
            missing_codes=dataset.missing_codes,
            means=with_low_values(dataset.table, entry).mean()[table.columns].to_numpy(),
            coefficients=coefficients,
        )

    def prepare(self, table: pd.DataFrame, *, extrapolate: bool = False) -> pd.DataFrame:
        """The table as `model` takes it, from one in the units of the training file."""
        steps = DatasetSpec(transform=self.transform or []).transform
        ranges = None if extrapolate else self.ranges
        return prepare_new_samples(table, self.features, steps, ranges, self.missing_codes)

    def predict_proba(self, table: pd.DataFrame, *, extrapolate: bool = False) -> pd.DataFrame:
        """Samples x classes, for a table in the units of the training file.

        Columns are matched by name; further ones are ignored and missing ones refused. So are
        samples that are nearly empty or far from all training samples, unless ``extrapolate``.
        """
        prepared = self.prepare(table, extrapolate=extrapolate)
        probabilities = predict(self.model, prepared, len(self.classes))
        return pd.DataFrame(probabilities, prepared.index, self.classes)

    def predict(self, table: pd.DataFrame, *, extrapolate: bool = False) -> pd.Series:
        return self.predict_proba(table, extrapolate=extrapolate).idxmax(axis=1)

    def leading_features(
        self, table: pd.DataFrame, n: int = 5, *, extrapolate: bool = False
    ) -> pd.DataFrame:
        """For each sample, the ``n`` features that moved its prediction most.

        Returns
        -------
        DataFrame
            ``sample, predicted, rank, feature``; the transformed ``value`` and its
            ``training_mean``; and the ``effect`` of that difference, from `effect_explain`, which
            is above 0 where it speaks for the predicted class.
        """
        if self.means is None:
            raise InputError(
                "This model was saved without its training means. Use effect_explain(model, table, "
                "reference=training_table, local=True)."
            )
        prepared, predicted = (
            self.prepare(table, extrapolate=extrapolate),
            self.predict(table, extrapolate=True),
        )
        by_feature = effect_explain(replace(self, ranges=None), table, local=True)
        effects = by_feature.reindex(self.features, fill_value=0).to_numpy().T
        values = prepared.to_numpy()
        largest = np.argsort(-abs(effects), axis=1, kind="stable")[:, :n]
        samples, places = np.nonzero(np.take_along_axis(effects, largest, axis=1))
        features = largest[samples, places]
        columns = {
            "sample": prepared.index[samples],
            "predicted": predicted.to_numpy()[samples],
            "rank": places + 1,
            "feature": np.array(self.features)[features],
            "value": values[samples, features],
            "training_mean": self.means[features],
            "effect": effects[samples, features],
        }
        return pd.DataFrame(columns)

    @property
    def n_to_explain(self) -> int:
        """For how many samples `leading_features` takes no more than minutes."""
        width = len(self.features)
        adapter = adapter_for(self.model, pd.DataFrame([self.means], columns=self.features), False)
        return max(
            1,
            _MOST_VALUES_EXPLAINED // width
            if adapter.is_quick
            else _MOST_VALUES_PREDICTED // width**2,
        )

    def save(self, path: StrPath) -> None:
        """The AggMapNets, `blend` and `rank_ridge` are saved as plain arrays; others as pickles.

        The file of a `blend`, `knn` or SVM holds training samples, as their ranks or values.
        """
        settings, arrays = _state(self.model)
        settings |= {name: getattr(self, name) for name in _PLAIN_FIELDS}
        settings["missing_codes"] = self.missing_codes
        if self.ranges:
            settings["ranges"], bounds = self.ranges.state()
            arrays |= add_prefix("ranges/", bounds)
        if self.means is not None:
            arrays["training_means"] = self.means
        if self.coefficients is not None:
            settings["coefficients"] = self.coefficients.to_dict("list")
        write_archive(path, _KIND, _VERSION, settings, arrays)

    @classmethod
    def load(cls, path: StrPath, *, allow_pickle: bool = False) -> Self:
        """Open a saved model. A baseline needs ``allow_pickle``, since a pickle can run code."""
        settings, arrays = read_archive(path, _KIND, _VERSION)
        rest = {name: settings[name] for name in _PLAIN_FIELDS}
        rest["missing_codes"] = settings.get("missing_codes", [])
        if "ranges" in settings:
            rest["ranges"] = TrainingRanges(**settings["ranges"], **strip_prefix("ranges/", arrays))
        rest |= {
            "means": arrays.pop("training_means", None),
            "coefficients": _coefficients(settings),
        }
        return cls(_from_state(settings, arrays, allow_pickle), **rest)


def saved_coefficients(path: StrPath) -> pd.DataFrame | None:
    """Those of a saved model, without loading its estimator."""
    return _coefficients(read_archive(path, _KIND, _VERSION)[0])


def _coefficients(settings: Mapping[str, Any]) -> pd.DataFrame | None:
    return pd.DataFrame(settings["coefficients"]) if "coefficients" in settings else None


def prepare_new_samples(
    table: pd.DataFrame,
    features: list[str],
    transform: list[Transform],
    ranges: TrainingRanges | None,
    missing_codes: MissingCodes = (),
) -> pd.DataFrame:
    """The table as a model takes it. Samples that the model cannot judge are refused."""
    matched = blank_codes(match_columns(as_pandas(table), features), missing_codes)
    refuse_empty_samples(matched)
    prepared = apply_transform(matched, transform)
    if ranges:
        ranges.check(prepared)
    return prepared


def _state(model: Any) -> tuple[dict[str, Any], Arrays]:
    for key, kind in _PLAIN_MODELS.items():
        if type(model) is kind:
            settings, arrays = model.state()
            return {key: settings}, arrays
    if has_plain_steps(model) and type(model[-1]) in _PLAIN_MODELS.values():
        last, arrays = _state(model[-1])
        return {"steps": [step_state(*step) for step in model.steps[:-1]], "last": last}, arrays
    if type(model) is WeightedAverage:
        members, parts = zip(*map(_state, model.models), strict=True)
        arrays = {f"{n}/{name}": it for n, part in enumerate(parts) for name, it in part.items()}
        return {"members": members, "weights": model.weights}, arrays
    pickled = np.frombuffer(cloudpickle.dumps(model), np.uint8)
    return {"scikit-learn": sklearn.__version__}, {"pickle": pickled}


def _from_state(settings: Mapping[str, Any], arrays: Arrays, allow_pickle: bool) -> Any:
    for key, kind in _PLAIN_MODELS.items():
        if key in settings:
            return kind.from_state(settings[key], arrays)
    if "steps" in settings:
        last = _from_state(settings["last"], arrays, allow_pickle)
        return Pipeline([*map(step_from_state, settings["steps"]), ("estimator", last)])
    if "members" in settings:
        members = enumerate(settings["members"])
        models = [_from_state(it, strip_prefix(f"{n}/", arrays), allow_pickle) for n, it in members]
        return WeightedAverage(models, settings["weights"])
    if not allow_pickle:
        raise InputError(
            f"This file holds a pickled estimator (scikit-learn {settings['scikit-learn']}), and "
            "loading it can run any code. If you trust the file, load it with allow_pickle=True."
        )
    return pickle.loads(arrays["pickle"].tobytes())
