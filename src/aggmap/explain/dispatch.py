"""The quickest adapter for each kind of model, and for each member of an ensemble."""

from typing import Any, Protocol, runtime_checkable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from aggmap.columns import as_pandas
from aggmap.explain.adapters import Changes, ModelAdapter
from aggmap.explain.inputs import can_trace, split_model
from aggmap.explain.network_adapters import MapAdapter, PlusAdapter
from aggmap.explain.pipeline_adapter import PipelineAdapter
from aggmap.models.aggmapnet import AggMapNet
from aggmap.models.aggmapnet_plus import AggMapNetPlusClassifier
from aggmap.models.average import WeightedAverage


@runtime_checkable
class SavedModel(Protocol):
    """A `FinalModel`, whose module lies above this one."""

    model: Any
    features: list[str]
    classes: list[str]
    means: np.ndarray | None

    def prepare(self, table: pd.DataFrame, *, extrapolate: bool = False) -> pd.DataFrame: ...


def adapter_and_reference(
    model: Any, table: ArrayLike, reference: ArrayLike | None, background: str, exact: bool = True
) -> tuple[ModelAdapter, np.ndarray]:
    """With the values that backgrounds come from. A final model takes untransformed tables."""
    if not isinstance(model, SavedModel):
        adapter = adapter_for(model, table, exact)
        return adapter, adapter.reference_values(reference, background)
    adapter = adapter_for(model.model, model.prepare(table), exact)
    adapter.classes = np.array(model.classes)
    if reference is not None:
        reference = model.prepare(reference, extrapolate=True)
    elif background == "mean" and model.means is not None:
        reference = pd.DataFrame([model.means], columns=model.features)
    return adapter, adapter.reference_values(reference, background)


def adapter_for(model: Any, table: ArrayLike, exact: bool = True) -> ModelAdapter:
    """Unless ``exact``, an adapter may estimate its changes, if that is steadier or quicker."""
    check_is_fitted(model)
    table = as_pandas(table)
    if isinstance(model, AggMapNet):
        return MapAdapter(model, table, exact)
    if isinstance(model, AggMapNetPlusClassifier):
        return PlusAdapter(model, table, exact)
    if isinstance(model, WeightedAverage) and isinstance(table, pd.DataFrame):
        return AverageAdapter(model, table, exact)
    if hasattr(model, "predict_proba") and can_trace(split_model(model)[0]):
        return PipelineAdapter(model, table, exact)
    return ModelAdapter(model, table)


class AverageAdapter(ModelAdapter):
    """An ensemble, on the table's own values. Each member takes its own quickest path."""

    def __init__(self, model: WeightedAverage, table: pd.DataFrame, exact: bool) -> None:
        super().__init__(model, table)
        self._exact = exact
        self.is_quick = all(adapter_for(each, table[:1], exact).is_quick for each in model.models)

    def changes(self, background: np.ndarray) -> Changes:
        original = self.outputs(self.values)
        shares = np.divide(self.model.weights, sum(self.model.weights))
        step = max(1, self._batch_rows // original.shape[1])
        for start in range(0, len(original), step):
            values = self.values[start : start + step]
            shifts = np.zeros((*values.shape, original.shape[1]))
            for member, share in zip(self.model.models, shares, strict=True):
                adapter = adapter_for(
                    member, pd.DataFrame(values, columns=self.features), self._exact
                )
                columns = self.features.get_indexer(adapter.features)
                row = adapter.read(pd.DataFrame([background], columns=self.features))[0]
                for samples, features, before, after in adapter.as_outputs(adapter.changes(row)):
                    shifts[samples, columns[features]] += share * (after - before)
            samples, features = np.nonzero(shifts.any(axis=2) & ~np.isnan(background))
            before = original[start + samples]
            yield start + samples, features, before, before + shifts[samples, features]
