"""Measure the workflow's default explainer. Times are CPU seconds; run on one thread.

python benchmarks/importance.py planted FOLDER
    Which measure finds markers planted in real genes? FOLDER holds tcga-panel/ and tcga-clinical/.
python benchmarks/importance.py cost TABLE LABELS
    One fold of five. TABLE is Parquet with a column a sample; LABELS is CSV with sample and label.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import timed
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import StratifiedKFold

from aggmap import AggMap, effect_explain, simply_explain
from aggmap.benchmark.fitting import Fitter
from aggmap.datasets.prepare import prepare
from aggmap.plan.catalogue import Catalogue
from aggmap.plan.plan import Plan
from aggmap.plan.specs import Task
from aggmap.spec.dataset import DatasetSpec

WORKFLOW = Path(__file__).parents[1] / "workflow"
# One setting from each method's grid: nothing is tuned here.
SETTINGS = {
    "lgr": {"C": 0.01},
    "lasso": {"penalty": 0.1},
    "svm_linear": {"C": 0.01},
    "svm": {"C": 10, "gamma_factor": 0.3},
    "knn": {"n_neighbors": 15, "weights": "distance"},
    "mlp": {"hidden_layer_sizes": [128], "alpha": 1},
    "rf": {"max_features": "sqrt", "min_samples_leaf": 1},
    "xgb": {"max_depth": 4, "n_estimators": 100},
    "lgb": {"min_child_samples": 20, "num_leaves": 16, "n_estimators": 100},
    "rotf": {"min_group": 10, "max_group": 10},
    "nb": {},
    "yu_rf": {},
    "rf_pca": {"max_features": "sqrt", "min_samples_leaf": 1},
    "yu_mlp": {"batch_size": 32, "epochs": 30},
    "yu_cnn": {"batch_size": 32, "epochs": 30},
    "aggmapnet": {"epochs": 40},
    "aggmapnet_plus": {"paths": "networks"},  # its linear path would hide the networks' faults
}
N_SAMPLES, N_GENES, N_MARKERS, SHIFT = 150, 400, 16, 0.8


def fit(id, table, codes, seed=0):
    method = Catalogue(WORKFLOW, {}).method(id, Task("table", "strict", DatasetSpec()))

    def make_layout(_):
        return FrozenEstimator(AggMap(**method.layout.params | {"random_state": seed}).fit(table))

    return Fitter(method, seed, 1, method.layout and make_layout).fit(SETTINGS[id], (table, codes))


def planted_table(genes, seed):
    """Random patients, genes and classes. The first genes are raised or lowered in class 1."""
    rng, codes = np.random.default_rng(seed), np.arange(N_SAMPLES) % 2
    table = genes.sample(N_SAMPLES, random_state=rng)
    table = table.loc[:, table.nunique() > 75].sample(N_GENES, axis=1, random_state=rng)
    shifts = np.pad(np.resize([SHIFT, -SHIFT], N_MARKERS), (0, N_GENES - N_MARKERS))
    return table + np.outer(codes, shifts * table.std()), codes


def measures(model, test, codes, train):
    return {
        "effect": effect_explain(model, test, reference=train)[1],
        "loss": simply_explain(model, test, codes, reference=train)[1],
    }


def planted(folder, methods, n_tables):
    """Importances are averaged over three folds, as in the biomarker table."""
    config = {"name": "x", "run": {"datasets": ["panel_stad_stage"], "methods": ["lgr"]}}
    (cell,) = Plan(config, WORKFLOW).cells.values()
    genes = prepare(cell.task.entry, folder).table
    for id in methods:
        found, on_odd_cells = [], []
        for seed in range(n_tables):
            table, codes = planted_table(genes, seed)
            pooled = 0
            for fold, (train, test) in enumerate(StratifiedKFold(3).split(table, codes)):
                model = fit(id, table.iloc[train], codes[train], 3 * seed + fold)
                scores = pd.DataFrame(
                    measures(model, table.iloc[test], codes[test], table.iloc[train])
                )
                pooled += scores.loc[table.columns]
                if id == "aggmapnet":
                    is_odd = (model.layout_.positions_[["row", "column"]] % 2 == 1).all(axis=1)
                    shares = {
                        name: is_odd[it.nlargest(50).index].mean() for name, it in scores.items()
                    }
                    on_odd_cells.append(shares | {"by chance": is_odd.mean()})
            ranks = pooled.rank(method="max", ascending=False)
            found.append((ranks[:N_MARKERS] <= N_MARKERS).sum())
        totals = pd.DataFrame(found).sum().to_dict()
        print(
            f"{id}: of {N_MARKERS * n_tables} markers, in the top {N_MARKERS}: {totals}", flush=True
        )
        if on_odd_cells:
            print("  top 50 on odd cells:", pd.DataFrame(on_odd_cells).mean().round(3).to_dict())


def cost(table, labels, methods):
    labels = pd.read_csv(labels, index_col="sample")["label"]
    table, codes = (
        pd.read_parquet(table)[labels.index].T.astype(np.float32),
        pd.factorize(labels)[0],
    )
    train, test = next(StratifiedKFold(5, shuffle=True, random_state=0).split(table, codes))
    train_table, test_table = table.iloc[train], table.iloc[test]
    print(f"{table.shape[0]} x {table.shape[1]}; seconds for one fit, and for {len(test)} samples")
    for id in methods:
        model, fitting = timed(fit, id, train_table, codes[train])
        _, effect = timed(effect_explain, model, test_table, reference=train_table)
        line = f"{id}: fit {fitting['cpu']:.1f}, effect {effect['cpu']:.1f}"
        if not id.startswith(("aggmapnet", "yu_mlp", "yu_cnn")):  # there it takes minutes
            _, loss = timed(simply_explain, model, test_table, codes[test], reference=train_table)
            line += f", loss {loss['cpu']:.1f}"
        print(line, flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("measure", choices=["planted", "cost"])
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--methods", nargs="+", choices=SETTINGS, default=list(SETTINGS))
    parser.add_argument("--tables", type=int, default=4, help="how many to plant markers in")
    arguments = parser.parse_args()
    if arguments.measure == "planted":
        planted(*arguments.paths, arguments.methods, arguments.tables)
    else:
        cost(*arguments.paths, arguments.methods)
