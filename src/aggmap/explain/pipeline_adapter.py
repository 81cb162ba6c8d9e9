"""The adapter of a classifier behind the usual preprocessing, which it passes only once."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from aggmap.explain.adapters import Changes, ModelAdapter, batch_rows, in_batches
from aggmap.explain.inputs import Inputs, is_mixing, kind_of, split_model, trace
from aggmap.explain.shortcuts import shortcut_for


class PipelineAdapter(ModelAdapter):
    """A classifier, alone or behind transformers that `can_trace`. See `shortcut_for`."""

    def __init__(self, model: Any, table: ArrayLike, exact: bool) -> None:
        super().__init__(model, table)
        self._transformers, self._estimator = split_model(model)
        mixed = any(map(is_mixing, self._transformers))
        self._shortcut = shortcut_for(self._estimator, exact=exact, mixed=mixed)
        self.gives_logits = self._shortcut is not None and self._shortcut.gives_logits
        self.is_quick = self._shortcut is not None

    def changes(self, background: np.ndarray) -> Changes:
        original = self.outputs(self.values)  # the model itself refuses what it cannot read
        table, row = self._as_table(self.values), self._as_table(background[None])
        inputs = trace(self._transformers, table, row)
        is_known = ~np.isnan(background[inputs.columns])
        if self._shortcut is None:
            yield from self._predict_moved(inputs, is_known, original)
            return
        for sample, (before, after) in enumerate(self._shortcut.respond(inputs)):
            moved = np.flatnonzero((after != before).any(axis=1) & is_known)
            before, after = _for_each_class(before[None]), _for_each_class(after[moved])
            yield np.full(len(moved), sample), inputs.columns[moved], before, after

    def _predict_moved(self, inputs: Inputs, is_known: np.ndarray, original: np.ndarray) -> Changes:
        """A row for each change, but only as wide as what a selection or a PCA leaves."""
        moves = (inputs.steps != 0) & is_known
        if kind_of(self._estimator) == "aggmap.TACClassifier" and inputs.mixing is None:
            moves &= np.isin(np.arange(len(is_known)), self._estimator.kept_)
        for samples, features in in_batches(moves, batch_rows(inputs.values.shape[1])):
            rows = inputs.as_table(inputs.moved_rows(samples, features))
            after = np.asarray(self._estimator.predict_proba(rows), np.float64)
            yield samples, inputs.columns[features], original[samples], after


def _for_each_class(outputs: np.ndarray) -> np.ndarray:
    """A lone logit is the second class's, against 0 for the first."""
    return np.hstack([np.zeros_like(outputs), outputs]) if outputs.shape[1] == 1 else outputs
