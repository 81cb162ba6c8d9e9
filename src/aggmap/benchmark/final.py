"""Final models: refitted on all labelled samples, saved, and used on new ones."""

import pickle
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import cloudpickle
import numpy as np
import pandas as pd
import sklearn

from aggmap.archive import Arrays, StrPath, add_prefix, read_archive, strip_prefix, write_archive
from aggmap.benchmark.fitting import predict
from aggmap.columns import as_pandas, match_columns, refuse_empty_samples
from aggmap.datasets.missing import blank_codes
from aggmap.datasets.ranges import TrainingRanges
from aggmap.datasets.transforms import apply_transform
from aggmap.errors import InputError
from aggmap.models.aggmapnet import AggMapNetClassifier
from aggmap.models.aggmapnet_plus import AggMapNetPlusClassifier
from aggmap.models.average import WeightedAverage
from aggmap.spec.dataset import DatasetSpec, Transform

_KIND, _VERSION = "final model", 2
_PLAIN_FIELDS = ("features", "classes", "transform", "chosen")
_NETWORKS: dict[str, Any] = {"network": AggMapNetClassifier, "plus": AggMapNetPlusClassifier}


@dataclass(frozen=True)
class FinalModel:
    """A fitted method together with what it needs to score samples as they come.

    It has seen every labelled sample, so it has no test score of its own.

    Attributes
    ----------
    model : estimator
        Takes the transformed table, and predicts positions in ``classes``.
    features, classes : list of str
    transform : str or dict or None
        The dataset's ``transform``.
    chosen : dict
        The setting that inner folds chose.
    ranges : TrainingRanges or None
        What the training samples were like. Files of format version 1 have none.
    missing_codes : list of float
        The numbers that mean "not measured" in the training file, and so in new samples.

    Examples
    --------
    >>> final = FinalModel.load("results/study/models/sepsis/aggmapnet.model")  # doctest: +SKIP
    >>> final.predict_proba(pd.read_csv("new.csv", index_col=0))  # doctest: +SKIP
    """

    model: Any
    features: list[str]
    classes: list[str]
    transform: Any
    chosen: dict[str, Any]
    ranges: TrainingRanges | None = None
    missing_codes: list[float] = field(default_factory=list)

    def predict_proba(self, table: pd.DataFrame, *, extrapolate: bool = False) -> pd.DataFrame:
        """Samples x classes, for a table in the units of the training file.

        Columns are matched by name; further ones are ignored and missing ones refused. So are
        samples that are nearly empty or far from all training samples, unless ``extrapolate``.
        """
        ranges = None if extrapolate else self.ranges
        steps = DatasetSpec(transform=self.transform or []).transform
        prepared = prepare_new_samples(table, self.features, steps, ranges, self.missing_codes)
        probabilities = predict(self.model, prepared, len(self.classes))
        return pd.DataFrame(probabilities, prepared.index, self.classes)

    def predict(self, table: pd.DataFrame, *, extrapolate: bool = False) -> pd.Series:
        return self.predict_proba(table, extrapolate=extrapolate).idxmax(axis=1)

    def save(self, path: StrPath) -> None:
        """Both AggMapNets are saved as plain arrays, also within an ensemble; others as pickles."""
        settings, arrays = _state(self.model)
        settings |= {name: getattr(self, name) for name in _PLAIN_FIELDS}
        settings["missing_codes"] = self.missing_codes
        if self.ranges:
            settings["ranges"], bounds = self.ranges.state()
            arrays |= add_prefix("ranges/", bounds)
        write_archive(path, _KIND, _VERSION, settings, arrays)

    @classmethod
    def load(cls, path: StrPath, *, allow_pickle: bool = False) -> Self:
        """Open a saved model. A baseline needs ``allow_pickle``, since a pickle can run code."""
        settings, arrays = read_archive(path, _KIND, _VERSION)
        rest = {name: settings[name] for name in _PLAIN_FIELDS}
        rest["missing_codes"] = settings.get("missing_codes", [])
        if "ranges" in settings:
            rest["ranges"] = TrainingRanges(**settings["ranges"], **strip_prefix("ranges/", arrays))
        return cls(_from_state(settings, arrays, allow_pickle), **rest)


def prepare_new_samples(
    table: pd.DataFrame,
    features: list[str],
    transform: list[Transform],
    ranges: TrainingRanges | None,
    missing_codes: Sequence[float] = (),
) -> pd.DataFrame:
    """The table as a model takes it. Samples that the model cannot judge are refused."""
    matched = blank_codes(match_columns(as_pandas(table), features), missing_codes)
    refuse_empty_samples(matched)
    prepared = apply_transform(matched, transform)
    if ranges:
        ranges.check(prepared)
    return prepared


def _state(model: Any) -> tuple[dict[str, Any], Arrays]:
    for key, kind in _NETWORKS.items():
        if type(model) is kind:
            network, arrays = model.state()
            return {key: network}, arrays
    if type(model) is WeightedAverage:
        members, parts = zip(*map(_state, model.models), strict=True)
        arrays = {f"{n}/{name}": it for n, part in enumerate(parts) for name, it in part.items()}
        return {"members": members, "weights": model.weights}, arrays
    pickled = np.frombuffer(cloudpickle.dumps(model), np.uint8)
    return {"scikit-learn": sklearn.__version__}, {"pickle": pickled}


def _from_state(settings: Mapping[str, Any], arrays: Arrays, allow_pickle: bool) -> Any:
    for key, kind in _NETWORKS.items():
        if key in settings:
            return kind.from_state(settings[key], arrays)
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
