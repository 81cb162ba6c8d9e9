"""Do COV-S's top features reflect the grid? Refit the published model and ours on several maps.

usage: python benchmarks/grid_artefact.py FOLDER, where FOLDER holds cov-s/ (downloads/ or a mirror)
"""

import os
import sys
from collections import defaultdict
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import ONE_THREAD
from sklearn.frozen import FrozenEstimator

from aggmap import AggMap, AggMapNetClassifier, AggMapNetPlusClassifier, simply_explain
from aggmap.datasets.prepare import prepare
from aggmap.plan.plan import Plan

MAP_SEEDS = (123, 0, 1, 2, 3)  # the paper's, then the first four
TOP = 50

os.environ.update(ONE_THREAD)  # as in the workflow: other thread counts train other networks

config = {
    "name": "x",
    "protocol": "published",
    "run": {"datasets": ["cov_s"], "methods": ["aggmapnet"]},
}
(cell,) = Plan(config, Path(__file__).parents[1] / "workflow").cells.values()
dataset = prepare(cell.task.entry, Path(sys.argv[1]))
training = dataset.table[dataset.folds == ""], dataset.codes[dataset.folds == ""]
published = {key: it for key, it in cell.task.published.explain.items() if key != "on"}
test = dataset.folds != ""
rows, tops = [], defaultdict(list)
for seed in MAP_SEEDS:
    layout = AggMap(**cell.method.layout.params | {"random_state": seed}).fit(dataset.table)
    frozen = FrozenEstimator(layout)
    network = AggMapNetClassifier(frozen, **cell.method.params).fit(*training)
    plus = AggMapNetPlusClassifier(frozen, random_state=0).fit(*training)
    # Without the linear path, which knows no grid and would hide the networks' bias.
    members = AggMapNetPlusClassifier(frozen, paths="networks", random_state=0).fit(*training)
    odd = (layout.positions_[["row", "column"]] % 2 == 1).all(axis=1)
    for explainer, model, options in (
        ("published", network, published),
        ("simply", network, {}),
        ("simply, AggMapNet+", plus, {}),
        ("simply, its networks alone", members, {}),
    ):
        right = (model.predict(dataset.table[test]) == dataset.codes[test]).sum()
        top = simply_explain(model, *training, **options)[1].nlargest(TOP).index
        tops[explainer].append(set(top))
        rows.append((explainer, seed, right, odd[top].sum(), TOP * odd.mean()))

table = pd.DataFrame(
    rows, columns=["explainer", "map_seed", "right_of_10", "odd_cells", "expected"]
)
print(table.sort_values("explainer", kind="stable").round(1).to_string(index=False))
for explainer, lists in tops.items():
    shared = np.mean([len(a & b) for a, b in combinations(lists, 2)])
    common = len(set.intersection(*lists))
    print(f"{explainer}: two maps share {shared:.1f} of {TOP}; all share {common}")
print(f"by chance, two lists share {TOP**2 / dataset.table.shape[1]:.1f}")
