"""Whether the limits for wide tables cost any score: each method with and without them.

    python benchmarks/wide_limits.py DATASET [DATASET ...] [--methods rf ...]

A DATASET is a prepared dataset's file from a run's work/ folder, with two classes and one sample a
patient. Without limits a nested run takes hours, so this is cut down: one setting of each grid, in
one stratified 3-fold split. Run it on one thread.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import timed
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold

from aggmap.benchmark.fitting import Fitter
from aggmap.datasets.record import Dataset
from aggmap.plan.catalogue import Catalogue
from aggmap.spec.cell import Task
from aggmap.spec.dataset import DatasetSpec

WORKFLOW = Path(__file__).parents[1] / "workflow"
SETTINGS = {
    "rf": {"max_features": 0.1, "n_estimators": 150},
    "xgb": {"max_depth": 2, "n_estimators": 400},
    "lgb": {"num_leaves": 4, "min_child_samples": 3, "n_estimators": 400},
    "mlp": {"hidden_layer_sizes": [64, 64], "alpha": 1},
}


def cross_validate(method, setting, dataset):
    table, codes = dataset.table, dataset.codes
    probabilities, aucs = np.empty(len(codes)), []
    for train, test in StratifiedKFold(3, shuffle=True, random_state=0).split(table, codes):
        model = Fitter(method).fit(setting, (table.iloc[train], codes[train]))
        probabilities[test] = model.predict_proba(table.iloc[test])[:, 1]
        aucs.append(roc_auc_score(codes[test], probabilities[test]))
    return {"auc": np.mean(aucs), "brier": np.mean((probabilities - codes) ** 2)}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("datasets", nargs="+", type=Path)
    parser.add_argument("--methods", nargs="+", choices=SETTINGS, default=list(SETTINGS))
    arguments = parser.parse_args()
    catalogue, rows = Catalogue(WORKFLOW, {}), []
    for file in arguments.datasets:
        dataset = Dataset.load(file)
        for id in arguments.methods:
            limited = catalogue.method(id, Task("benchmark", "strict", DatasetSpec()))
            # Put the inner folds' limits on the features to the test too.
            drawn = limited.wide.max_drawn | limited.wide.max_drawn_in_tuning
            limited = replace(limited, wide=limited.wide.replace(max_drawn=drawn))
            for limits, method in (("with", limited), ("without", replace(limited, wide=None))):
                scores, seconds = timed(cross_validate, method, SETTINGS[id], dataset)
                rows.append({"method": id, "limits": limits, **scores, "cpu": seconds["cpu"]})
                print(file, rows[-1], flush=True)
    print(pd.DataFrame(rows).groupby(["method", "limits"]).mean().round(3))


if __name__ == "__main__":
    main()
