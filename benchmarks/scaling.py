"""Time and memory on large tables, each step in a fresh process on one thread.

python benchmarks/scaling.py maps 300x1500 3000x1500 --layout umap mds   samples x features
python benchmarks/scaling.py training 300x1500 3000x1500                 an epoch of AggMapNet
python benchmarks/scaling.py fold 10446x10381      a CSV through one outer fold of ten
python benchmarks/scaling.py refits 362x88         memory over 100 fits
"""

import argparse
import multiprocessing
import os
from contextlib import chdir
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory
from unittest.mock import patch
from weakref import WeakKeyDictionary

import yaml
from measuring import ONE_THREAD, peak_gb, synthetic, timed

WORKFLOW = Path(__file__).parents[1] / "workflow"
LAYOUTS = yaml.safe_load((WORKFLOW / "resources/layouts.yaml").read_text())
FEW_STEPS = 20


def apart(function, *arguments):
    """NumPy is imported only in such children, so that each has its own peak."""
    child = multiprocessing.Process(target=function, args=arguments)
    child.start()
    child.join()
    if child.exitcode:
        raise SystemExit(child.exitcode)


def report(what, function, *arguments):
    seconds = timed(function, *arguments)[1]["cpu"]
    print(f"{what}: {seconds:.1f} CPU s, peak {peak_gb():.2f} GB", flush=True)


def fit_map(shape, name):
    import umap  # noqa: F401

    entry = LAYOUTS[name]
    layout = resolve_name(entry["estimator"])(**entry.get("params", {}), random_state=0)
    report(f"{name} {shape}", layout.fit, synthetic(*shape))


def traced_network(shape):
    """A network of one epoch with its table and labels, after a first fit on a few rows."""
    from sklearn.frozen import FrozenEstimator

    from aggmap import AggMapNetClassifier
    from aggmap.maps.rivals import RandomLayout

    table = synthetic(*shape)
    labels = (table.index % 2).to_numpy()
    layout = FrozenEstimator(RandomLayout(random_state=0).fit(table[:8]))
    model = AggMapNetClassifier(layout, epochs=1, verbose=False)
    return model.fit(table[:8], labels[:8]), table, labels


def training(shape):
    model, table, labels = traced_network(shape)
    report(f"epoch {shape}", model.fit, table, labels)


def refits(shape):
    model, table, labels = traced_network(shape)
    for number in range(1, 101):
        model.set_params(random_state=number).fit(table, labels).predict_proba(table)
        if number in (1, 10, 50, 100):
            print(f"after {number} fits: peak {peak_gb():.3f} GB", flush=True)


def write_csv(shape):
    import pyarrow
    import pyarrow.csv

    table = synthetic(*shape).round(3)
    table = table.assign(label=table.index % 33).add_prefix("s", axis=0).reset_index()
    pyarrow.csv.write_csv(pyarrow.Table.from_pandas(table), "table.csv")


def stage(name):
    """What the workflow's job of that name does, for the first outer fold."""
    from aggmap.benchmark.evaluate import save_fold, train
    from aggmap.benchmark.map_fitting import mapped_rows, save_map
    from aggmap.benchmark.mapping import fold_geometry
    from aggmap.benchmark.splits import make_splits
    from aggmap.datasets.prepare import prepare
    from aggmap.datasets.record import Dataset
    from aggmap.plan.plan import Plan

    config = {
        "name": "large",
        "cv": {"outer": 10},
        "run": {"datasets": ["large"], "methods": ["aggmapnet"], "max_epochs": 1},
        "datasets": {"large": {"table": "table.csv", "label": "label"}},
    }
    (cell,) = Plan(config, WORKFLOW).cells.values()
    if name == "prepare":
        return prepare(cell.task.entry, Path()).save("data")
    dataset = Dataset.load("data")
    fold = make_splits(dataset, cell.task).outer[0]
    if name == "map":
        return save_map(cell.map_fit, mapped_rows(cell.map_fit, dataset, fold), fold, Path())

    from aggmap.models.neural.network import Network

    taken = WeakKeyDictionary()  # steps, by the samples of each fit

    def few_steps(self, samples, batches, *more, whole=Network.train):
        """An epoch's arrays are made in full, but further steps would only take time."""
        if taken.setdefault(samples, 0) >= FEW_STEPS:
            return 0.0
        taken[samples] += len(batches)
        return whole(self, samples, batches, *more)

    with patch.object(Network, "train", few_steps):
        trained = train(cell, dataset, fold, fold_geometry(cell, fold, ["."]))
    return save_fold(trained, dataset, fold, Path("fold"))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("work", choices=["maps", "training", "fold", "refits"])
    parser.add_argument("shapes", nargs="+", type=lambda text: tuple(map(int, text.split("x"))))
    parser.add_argument("--layout", nargs="+", choices=list(LAYOUTS), default=["umap"])
    arguments = parser.parse_args()
    os.environ.update(ONE_THREAD)
    for shape in arguments.shapes:
        if arguments.work == "maps":
            for name in arguments.layout:
                apart(fit_map, shape, name)
        elif arguments.work == "fold":
            with TemporaryDirectory() as folder, chdir(folder):
                apart(write_csv, shape)
                for name in ("prepare", "map", "train"):
                    apart(report, f"{name} {shape}", stage, name)
        else:
            apart({"training": training, "refits": refits}[arguments.work], shape)


if __name__ == "__main__":
    main()
