"""COV-D on the paper's folds, with each maker's map under each maker's network.

    python benchmarks/crossed.py DATA --original PEER/bin/python --map original --network ours

peers.py says what DATA and PEER are. The scores replace those of the same map, network, seed and
fold in results/reference/crossed.tsv. Ours under ours is `only=cov_d` of config/paper.yaml.
"""

import argparse
import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from measuring import ONE_THREAD
from sklearn.frozen import FrozenEstimator

from aggmap.benchmark.estimators import make_estimator
from aggmap.benchmark.splits import make_splits
from aggmap.datasets.prepare import prepare
from aggmap.plan.plan import Plan
from aggmap.plan.yaml_blocks import read_yaml
from aggmap.results.provenance import source_revision
from aggmap.results.reference import Reference
from aggmap.stats import metrics

ROOT = Path(__file__).resolve().parents[1]
METRICS = ("accuracy", "sensitivity", "specificity", "roc_auc")
PAPERS_SEED = 32


def ask_original(python, work, **arrays):
    with TemporaryDirectory() as folder:
        np.savez(Path(folder, "given.npz"), **arrays)
        done = subprocess.run(
            [python, ROOT / "benchmarks" / "crossed_original.py", work, "given.npz", "answer.npy"],
            # Both packages are named aggmap, so ours must not be on the peer's path.
            env=os.environ | ONE_THREAD | {"PYTHONPATH": ""},
            cwd=folder,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise SystemExit(f"The authors' package failed: {done.stderr.splitlines()[-1]}")
        return np.load(Path(folder, "answer.npy"))


def layout_of(images, layout, table):
    """``layout``, with each feature moved to the cell and channel where ``images`` hold it."""
    slots = (layout.scale(table).T @ images.reshape(len(images), -1)).argmax(axis=1)
    rows, columns, channels = np.unravel_index(slots, images.shape[1:])
    moved = layout.with_cells(np.column_stack([rows, columns]))
    groups = dict(zip(layout.features_, channels.tolist(), strict=True))
    moved.set_params(geometry=moved.geometry_, feature_groups=groups).fit(table)
    np.testing.assert_allclose(moved.transform(table), images, atol=0.01)
    return moved


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--original", type=os.path.abspath, metavar="PYTHON", required=True)
    parser.add_argument("--map", choices=["original", "ours"], required=True)
    parser.add_argument("--network", choices=["original", "ours"], required=True)
    parser.add_argument("--seed", type=int, default=PAPERS_SEED, help="of the map and the network")
    parser.add_argument("--repeats", type=int, nargs="+", choices=range(5), default=range(5))
    parser.add_argument("--reference", type=Path, default=Reference.of(ROOT).folder)
    options = parser.parse_args()
    if options.map == options.network == "ours":
        parser.error("run `only=cov_d` of config/paper.yaml instead")
    seed, revision = options.seed, source_revision()

    config = read_yaml(ROOT / "config" / "paper.yaml") | {"only": "cov_d"}
    cell = Plan(config, ROOT / "workflow").runs[0].levels[0].cell
    dataset, method = prepare(cell.task.entry, options.data), cell.method
    table, codes = dataset.table, dataset.codes
    folds = [it for it in make_splits(dataset, cell.task).outer if it.repeat in options.repeats]

    seeded = {"random_state": seed}
    layout = make_estimator(method.layout.estimator, method.layout.params | seeded, seed).fit(table)
    images = layout.transform(table)
    if options.map == "original":
        given = {"values": table.to_numpy(), "features": table.columns.to_numpy(str), "seed": seed}
        images = ask_original(options.original, "map", **given)
        layout = layout_of(images, layout, table)

    if options.network == "original":
        tested = [np.isin(np.arange(len(codes)), fold.test) for fold in folds]
        given = {"images": images, "codes": codes, "tested": tested, "seed": seed}
        probabilities = ask_original(options.original, "network", **given)
    else:
        network = make_estimator(method.estimator, method.params | seeded, seed)
        network.set_params(layout=FrozenEstimator(layout))
        probabilities = [
            network.fit(table.iloc[fold.train], codes[fold.train]).predict_proba(table)
            for fold in folds
        ]

    level = {"map": options.map, "network": options.network, "seed": seed}
    rows = pd.DataFrame(
        level
        | {"repeat": fold.repeat, "fold": fold.number, "revision": revision}
        | {
            metric: metrics.METRICS[metric].score(codes[fold.test], each[fold.test])
            for metric in METRICS
        }
        for fold, each in zip(folds, probabilities, strict=True)
    )
    print(rows[list(METRICS)].mean())
    reference = Reference(options.reference)
    if len(stored := reference.read("crossed")):
        rows = pd.concat([stored, rows]).drop_duplicates([*level, "repeat", "fold"], keep="last")
    reference.write("crossed", rows)


if __name__ == "__main__":
    main()
