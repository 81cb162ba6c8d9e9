"""Measure the workflow's default explainer. Times are CPU seconds; run on one thread.

python benchmarks/importance.py planted FOLDER
    Which measure finds markers planted in real genes? FOLDER holds tcga-panel/ and tcga-clinical/.
python benchmarks/importance.py cost TABLE LABELS
    One fold of five. TABLE is Parquet with a column a sample; LABELS is CSV with sample and label.
"""

import argparse
from collections import defaultdict
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import timed
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import StratifiedKFold

from aggmap import AggMap, effect_explain, simply_explain
from aggmap.benchmark.fitting import Fitter
from aggmap.datasets.prepare import prepare
from aggmap.explain.dispatch import adapter_for
from aggmap.explain.effects import mean_effects
from aggmap.plan.catalogue import Catalogue
from aggmap.plan.plan import Plan
from aggmap.spec.cell import Task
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
    "aggmapnet": {},
    "aggmapnet_plus": {},
    "aggmapnet_plus/networks": {"paths": "networks"},  # the linear path can hide their faults
}
N_SAMPLES, N_GENES, N_MARKERS = 150, 400, 16
SHIFTS = (0.6, 1.2)  # in SDs


def fit(id, table, codes, seed=0):
    method = Catalogue(WORKFLOW, {}).method(
        id.partition("/")[0], Task("table", "strict", DatasetSpec())
    )

    def make_layout(_):
        return FrozenEstimator(AggMap(**method.layout.params | {"random_state": seed}).fit(table))

    return Fitter(method, seed, 1, method.layout and make_layout).fit(SETTINGS[id], (table, codes))


def planted_table(genes, shift, seed):
    """Random patients, genes and classes. The first genes are raised or lowered in class 1."""
    rng, codes = np.random.default_rng(seed), np.arange(N_SAMPLES) % 2
    table = genes.sample(N_SAMPLES, random_state=rng)
    table = table.loc[:, table.nunique() > N_SAMPLES / 2].sample(N_GENES, axis=1, random_state=rng)
    shifts = np.pad(np.resize([shift, -shift], N_MARKERS), (0, N_GENES - N_MARKERS))
    return table + np.outer(codes, shifts * table.std()), codes


def markers_found(scores):
    """The share of the markers in a top list of their number. A tie enters whole or not at all."""
    return (scores.rank(method="max", ascending=False)[:N_MARKERS] <= N_MARKERS).mean()


def places_on_grid(layout, scores):
    """The share of the top 50 on odd rows and columns, and in the outer two lines of cells."""
    cells = layout.positions_[["row", "column"]]
    to_border = np.minimum(cells, np.array(layout.image_shape_[:2]) - 1 - cells).min(axis=1)
    kinds = pd.DataFrame({"odd": (cells % 2 == 1).all(axis=1), "border": to_border < 2})
    shares = {name: kinds.loc[scores[name].nlargest(50).index].mean() for name in scores}
    return pd.concat(shares | {"chance": kinds.mean()})


def gradient_fidelity(model, test, train):
    """Spearman's correlation of the effects by gradients with the exact ones, on ten samples."""
    adapter = adapter_for(model, test[:10], exact=True)
    exact = mean_effects(adapter, adapter.read(train).mean(axis=0))[1]
    return exact.corr(effect_explain(model, test[:10], reference=train)[1], "spearman")


def cross_validate(id, table, codes, seed):
    """Each of three folds' model, test rows and training rows, and its importances."""
    for fold, (train, test) in enumerate(StratifiedKFold(3).split(table, codes)):
        model = fit(id, table.iloc[train], codes[train], 3 * seed + fold)
        rows, reference = table.iloc[test], table.iloc[train]
        scores = {
            "effect": effect_explain(model, rows, reference=reference)[1],
            "loss": simply_explain(model, rows, codes[test], reference=reference)[1],
        }
        yield model, rows, reference, pd.DataFrame(scores).loc[table.columns]


def planted(folder, methods, n_tables):
    config = {"name": "x", "run": {"datasets": ["panel_stad_stage"], "methods": ["lgr"]}}
    (cell,) = Plan(config, WORKFLOW).cells.values()
    genes = prepare(cell.task.entry, folder).table
    for id, shift in product(methods, SHIFTS):
        found = defaultdict(list)
        for seed in range(n_tables):
            folds = list(cross_validate(id, *planted_table(genes, shift, seed), seed))
            found["markers, folds averaged"].append(markers_found(sum(it[-1] for it in folds)))
            for model, test, train, scores in folds:
                found["markers, one fold"].append(markers_found(scores))
                if id.startswith("aggmapnet"):
                    found["gradients"].append({"rho": gradient_fidelity(model, test, train)})
                if id == "aggmapnet":  # the members of AggMapNet+ each have a grid of their own
                    found["top 50"].append(places_on_grid(model.layout_, scores))
        for name, rows in found.items():
            means = pd.DataFrame(rows).mean().round(2).to_dict()
            print(f"{id}, {shift} SD, {name}: {means}", flush=True)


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
    parser.add_argument("--tables", type=int, default=2, help="how many to plant markers in")
    arguments = parser.parse_args()
    if arguments.measure == "planted":
        planted(*arguments.paths, arguments.methods, arguments.tables)
    else:
        cost(*arguments.paths, arguments.methods)
