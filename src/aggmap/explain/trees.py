"""How forests and boosted trees respond to each feature: exactly, or by their SHAP values."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from aggmap.explain.inputs import Inputs, Responses, kind_of

# Features (n,), which may repeat, each with the change (n, n_outputs) in the leaf of one tree.
_LeafChanges = tuple[np.ndarray, np.ndarray]
_Lookup = Callable[[np.ndarray, np.ndarray], np.ndarray]

_FORESTS = ("sklearn.RandomForestClassifier", "sklearn.ExtraTreesClassifier")
_XGBOOST, _LIGHTGBM = "xgboost.XGBClassifier", "lightgbm.LGBMClassifier"
_OBJECTIVES = (None, "binary:logistic", "multi:softprob", "binary", "multiclass")
_UNREAD_OPTIONS = (
    *("enable_categorical", "early_stopping_rounds", "multi_strategy"),
    *("categorical_feature", "linear_tree", "sigmoid", "zero_as_missing"),
)
_BATCH_VALUES = 2**23
_BATCH_FEATURES = 2**12
_LEAF = -1


@dataclass(frozen=True)
class _Nodes:
    """The nodes of one tree or of many. The outputs are the sum of the leaves' ``values``."""

    inputs: np.ndarray
    thresholds: np.ndarray  # the highest value that goes left
    missing_left: np.ndarray
    left: np.ndarray  # _LEAF at a leaf
    right: np.ndarray
    values: np.ndarray  # (n_nodes, n_outputs)


def can_read(model: Any) -> bool:
    """Whether ``model`` adds up all its trees, with plain splits and constant leaves."""
    if kind_of(model) not in (_XGBOOST, _LIGHTGBM):
        return kind_of(model) in _FORESTS
    params = model.get_params()
    return (
        not any(params.get(name) for name in _UNREAD_OPTIONS)
        and params.get("booster") in (None, "gbtree")
        and params.get("boosting_type") in (None, "gbdt")
        and params["objective"] in _OBJECTIVES
        and np.isnan(params.get("missing", np.nan))
    )


def is_boosted(model: Any) -> bool:
    """Boosted trees add up to logits, and a forest's to probabilities."""
    return kind_of(model) not in _FORESTS


def shap_responses(model: Any, inputs: Inputs) -> Responses:
    """The outputs less each feature's TreeSHAP value (Lundberg et al. 2020)."""
    import shap

    explainer, outputs = shap.TreeExplainer(model), _outputs(model, inputs)
    size = max(1, _BATCH_VALUES // (inputs.values.shape[1] * outputs.shape[1]))
    for start in range(0, len(outputs), size):
        rows = inputs.values[start : start + size]
        shares = explainer(inputs.as_table(rows), check_additivity=False).values
        for before, share in zip(outputs[start:], shares.reshape(*rows.shape, -1), strict=False):
            yield before, before - share


def walked_responses(model: Any, inputs: Inputs) -> Responses:
    """The exact outputs. A tree is walked again only for a step that leaves its path."""
    outputs = _outputs(model, inputs)
    forest = _Forest(model, outputs.shape[1])
    for before, values, steps in zip(outputs, inputs.values, inputs.steps, strict=True):
        after = np.tile(before, (len(steps), 1))
        if inputs.mixing is None:
            np.add.at(after, *forest.replace_each(values, inputs.background))
        else:
            for start in range(0, len(steps), _BATCH_FEATURES):
                batch = slice(start, start + _BATCH_FEATURES)
                shifts = steps[batch, None] * inputs.mixing[batch]
                np.add.at(after[batch], *forest.shift_all(values, shifts))
        yield before, after


class _Forest:
    """All trees of a model in one set of arrays, so that NumPy walks them together."""

    def __init__(self, model: Any, n_outputs: int) -> None:
        readers = {_XGBOOST: _xgboost_trees, _LIGHTGBM: _lightgbm_trees}
        trees = list(readers.get(kind_of(model), _sklearn_trees)(model, n_outputs))
        sizes = [len(tree.left) for tree in trees]
        self.roots = np.cumsum([0, *sizes[:-1]])
        self.tree_of = np.repeat(np.arange(len(trees)), sizes)
        self.nodes = _Nodes(
            *(np.concatenate([getattr(tree, it.name) for tree in trees]) for it in fields(_Nodes))
        )
        self.precision = np.float64 if kind_of(model) == _LIGHTGBM else np.float32

    def replace_each(self, values: np.ndarray, background: np.ndarray) -> _LeafChanges:
        """Put each of a sample's ``values`` in turn to its ``background``."""
        leaves, path = self._walk(self.roots, lambda _, inputs: values[inputs])
        read = self.nodes.inputs[path]
        turns = self._goes_left(path, background[read]) != self._goes_left(path, values[read])

        def value_of(features: np.ndarray, inputs: np.ndarray) -> np.ndarray:
            return np.where(features == inputs, background[inputs], values[inputs])

        return self._rewalk(leaves, path[turns], read[turns], value_of)

    def shift_all(self, values: np.ndarray, shifts: np.ndarray) -> _LeafChanges:
        """Add each feature's ``shifts`` (n_features, n_inputs) in turn to a sample's ``values``."""
        leaves, path = self._walk(self.roots, lambda _, inputs: values[inputs])

        def turns(nodes: np.ndarray, shifts: np.ndarray) -> np.ndarray:
            read = self.nodes.inputs[nodes]
            was_left = self._goes_left(nodes, values[read])
            return self._goes_left(nodes, values[read] + shifts[:, read]) != was_left

        # One feature of many moves a component little, so few splits are within its reach.
        near = path[turns(path, np.array([shifts.min(axis=0), shifts.max(axis=0)])).any(axis=0)]
        features, turned = np.nonzero(turns(near, shifts))

        def value_of(features: np.ndarray, inputs: np.ndarray) -> np.ndarray:
            return values[inputs] + shifts[features, inputs]

        return self._rewalk(leaves, near[turned], features, value_of)

    def _rewalk(
        self,
        leaves: np.ndarray,
        turns: np.ndarray,
        features: np.ndarray,
        value_of: _Lookup,
    ) -> _LeafChanges:
        """Walk each tree once for each feature that ``turns`` at some node of it."""
        pairs = np.unique(features * len(self.roots) + self.tree_of[turns])
        features, trees = np.divmod(pairs, len(self.roots))
        reached, _ = self._walk(
            self.roots[trees], lambda walks, inputs: value_of(features[walks], inputs)
        )
        return features, self.nodes.values[reached] - self.nodes.values[leaves[trees]]

    def _walk(self, roots: np.ndarray, value_of: _Lookup) -> tuple[np.ndarray, np.ndarray]:
        """The leaf of each walk, and all nodes passed. ``value_of`` takes walks and inputs."""
        nodes, reached, passed = self.nodes, roots.copy(), [roots[:0]]
        while len(walks := np.flatnonzero(nodes.left[reached] != _LEAF)):
            here = reached[walks]
            is_left = self._goes_left(here, value_of(walks, nodes.inputs[here]))
            reached[walks] = roots[walks] + np.where(is_left, nodes.left[here], nodes.right[here])
            passed.append(here)
        return reached, np.concatenate(passed)

    def _goes_left(self, nodes: np.ndarray, values: np.ndarray) -> np.ndarray:
        is_low = values.astype(self.precision) <= self.nodes.thresholds[nodes]
        return is_low | (np.isnan(values) & self.nodes.missing_left[nodes])


def _outputs(model: Any, inputs: Inputs) -> np.ndarray:
    table = inputs.as_table(inputs.values)
    if kind_of(model) == _XGBOOST:
        outputs = model.predict(table, output_margin=True)
    elif kind_of(model) == _LIGHTGBM:
        outputs = model.booster_.predict(table, raw_score=True)
    else:
        outputs = model.predict_proba(table)
    return np.asarray(outputs, np.float64).reshape(len(table), -1)


def _sklearn_trees(model: Any, n_outputs: int) -> Iterator[_Nodes]:
    for estimator in model.estimators_:
        tree = estimator.tree_
        yield _Nodes(
            tree.feature,
            tree.threshold,
            tree.missing_go_to_left.astype(bool),
            tree.children_left,
            tree.children_right,
            tree.value[:, 0] / len(model.estimators_),
        )


def _xgboost_trees(model: Any, n_outputs: int) -> Iterator[_Nodes]:
    stored = json.loads(model.get_booster().save_raw("json"))["learner"]["gradient_booster"][
        "model"
    ]
    for tree, output in zip(stored["trees"], stored["tree_info"], strict=True):
        conditions = np.array(tree["split_conditions"], np.float32)  # at a leaf, its value
        yield _Nodes(
            np.array(tree["split_indices"]),
            np.nextafter(conditions, np.float32(-np.inf)),  # here a value at the split goes right
            np.array(tree["default_left"], bool),
            np.array(tree["left_children"]),
            np.array(tree["right_children"]),
            np.outer(conditions, np.eye(n_outputs)[output]),
        )


def _lightgbm_trees(model: Any, n_outputs: int) -> Iterator[_Nodes]:
    for number, tree in enumerate(model.booster_.dump_model()["tree_info"]):
        nodes, rows = [tree["tree_structure"]], []
        for node in nodes:  # the list grows, level by level
            if "leaf_value" in node:
                rows.append((0, 0.0, False, _LEAF, _LEAF, node["leaf_value"]))
                continue
            threshold = node["threshold"]
            # A feature that was never missing in training is read as 0 where it is.
            missing_left = node["default_left"] if node["missing_type"] == "NaN" else threshold >= 0
            children = len(nodes), len(nodes) + 1
            rows.append((node["split_feature"], threshold, missing_left, *children, 0.0))
            nodes += [node["left_child"], node["right_child"]]
        inputs, thresholds, missing, left, right, leaves = map(np.array, zip(*rows, strict=True))
        values = np.outer(leaves, np.eye(n_outputs)[number % n_outputs])
        yield _Nodes(inputs, thresholds, missing, left, right, values)
