"""One outer fold of each baseline, tuning included: ours, a plain grid search, another checkout.

    python benchmarks/baselines.py [DATASET] [--methods lgr ...] [--checkout PATH] [--no-peer]

DATASET is a prepared dataset's file from a run's work/ folder. Without it, the table is synthetic,
409 x 17,954. The peer is scikit-learn's GridSearchCV over a Pipeline, on arrays, with the entry's
grid and none of its limits for wide tables. Each contender has a fresh process and one thread.
The peer and an old checkout can take ten minutes for each tree method.
"""

import argparse
import os
import pickle
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from measuring import ONE_THREAD, synthetic, timed
from sklearn.calibration import CalibratedClassifierCV
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, PredefinedSplit, StratifiedKFold
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from aggmap.benchmark.estimators import make_estimator
from aggmap.benchmark.evaluate import Cell, train
from aggmap.benchmark.seeds import derive_seed
from aggmap.benchmark.splits import make_splits
from aggmap.datasets.record import Dataset
from aggmap.plan.catalogue import Catalogue, Task  # where every checkout has it

ROOT = Path(__file__).resolve().parents[1]
METHODS = ("lgr", "svm", "svm_linear", "knn", "rf", "xgb", "lgb")


def engine(task, method, dataset, fold):
    """The chosen setting and the test probabilities, by whichever checkout was imported."""
    trained = train(Cell(task, "method", method), dataset, fold)
    return dict(trained.chosen), trained.model.predict_proba(dataset.table.iloc[fold.test])


def grid_search(task, method, dataset, fold):
    seed = derive_seed(task.seed, "model", fold.name)
    estimator, prefix = make_estimator(method.estimator, method.params, seed), "last__"
    if not hasattr(estimator, "predict_proba"):
        folds = StratifiedKFold(5, shuffle=True, random_state=seed)
        estimator = CalibratedClassifierCV(estimator, cv=folds, ensemble=False)
        prefix = "last__estimator__"
    steps = [
        ("impute", SimpleImputer(strategy="median")),
        ("select", SelectKBest(k=method.select) if method.select else None),
        ("scale", StandardScaler() if method.scale else None),
        ("last", estimator),
    ]
    grids = [{prefix + name: values for name, values in grid.items()} for grid in method.grid]
    search = GridSearchCV(
        Pipeline(steps), grids, scoring="neg_brier_score", cv=PredefinedSplit(fold.inner)
    )
    values = dataset.table.to_numpy()
    search.fit(values[fold.train], dataset.codes[fold.train])
    chosen = {name.removeprefix(prefix): value for name, value in search.best_params_.items()}
    return chosen, search.predict_proba(values[fold.test])


def contend(contender, checkout, method_id, data, result):
    """What runs in the fresh process. Imports are not timed."""
    catalogue = Catalogue(Path(checkout, "workflow"), {})
    # Any plain entry will do, in the form that this checkout gives entries.
    task = Task("benchmark", "strict", catalogue.dataset("wdbc", "strict"))
    method = catalogue.method(method_id, task)
    import_module(method.estimator.rpartition(".")[0])
    dataset = Dataset(*pickle.loads(Path(data).read_bytes()))
    fold = make_splits(dataset, task).outer[0]
    function = {"engine": engine, "grid_search": grid_search}[contender]
    (chosen, probabilities), seconds = timed(function, task, method, dataset, fold)
    Path(result).write_bytes(pickle.dumps((chosen, probabilities, seconds["cpu"])))


def run(contender, checkout, method_id, data, folder):
    result = Path(folder, "result.pickle")
    # The last variable holds LightGBM to one core in a checkout that leaves `n_jobs` unset.
    settings = ONE_THREAD | {"PYTHONPATH": str(checkout / "src"), "LOKY_MAX_CPU_COUNT": "1"}
    subprocess.run(
        [sys.executable, __file__, "--contend", contender, checkout, method_id, data, result],
        env=os.environ | settings,
        stdout=subprocess.DEVNULL,
        check=True,
    )
    return pickle.loads(result.read_bytes())


def dataset_fields(file):
    """As plain values, since another checkout may not read this one's files."""
    if file:
        dataset = Dataset.load(file)
        return dataset.table, dataset.labels, dataset.classes, dataset.groups
    table = synthetic(409, 17_954).add_prefix("s", axis=0)
    signal = table.iloc[:, :50].sum(axis=1)
    return table, np.where(signal > signal.median(), "b", "a"), ("a", "b")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("dataset", nargs="?", type=Path)
    parser.add_argument("--methods", nargs="+", default=METHODS)
    parser.add_argument("--checkout", type=Path, metavar="PATH")
    parser.add_argument("--no-peer", action="store_true")
    parser.add_argument("--contend", nargs=5, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.contend:
        contend(*arguments.contend)
        return

    rivals = {}
    if not arguments.no_peer:
        rivals["GridSearchCV"] = "grid_search", ROOT
    if arguments.checkout:
        rivals[str(arguments.checkout)] = "engine", arguments.checkout.resolve()
    with TemporaryDirectory() as folder:
        data = Path(folder, "dataset.pickle")
        data.write_bytes(pickle.dumps(dataset_fields(arguments.dataset)))
        for method_id in arguments.methods:
            chosen, ours, our_cpu = run("engine", ROOT, method_id, data, folder)
            print(f"{method_id}, ours: {our_cpu:.3g} CPU s, {chosen}", flush=True)
            for name, rival in rivals.items():
                their_choice, theirs, cpu = run(*rival, method_id, data, folder)
                print(
                    f"{method_id}, {name}: {cpu:.3g} CPU s, {cpu / our_cpu:.3g} times ours, "
                    f"{'the same choice' if their_choice == chosen else their_choice}, "
                    f"probabilities within {abs(ours - theirs).max():.1e}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
