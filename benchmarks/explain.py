"""Measure the explainers and the deep SOM. Times are CPU seconds; run on one thread.

python benchmarks/explain.py speed        windows against brute force, and gradients
python benchmarks/explain.py backgrounds  which background finds planted markers
python benchmarks/explain.py deep_som     18,000 features
"""

import argparse
from itertools import product

import numpy as np
import pandas as pd
from measuring import timed
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold

from aggmap import AggMapNetClassifier, AggMapNetPlusClassifier, effect_explain, simply_explain
from aggmap.explain.network_adapters import MapAdapter
from aggmap.maps.rivals import RandomLayout
from aggmap.models.deep_som import DeepSOMClassifier

BRUTE_FORCE_FEATURES = 256
SHAPES = {
    "normal": lambda z: z,
    "log-normal": np.exp,
    # Symmetric, long right tail and long left tail, in turn.
    "mixed": lambda z: np.choose(np.arange(z.shape[1]) % 3, [z, np.exp(z), -np.exp(-z)]),
}


def cpu_timed(function, *args, **kwargs):
    result, clocks = timed(function, *args, **kwargs)
    return result, clocks["cpu"]


def speed():
    """One sample, the second of two runs. Brute force is scaled up from some of the features."""
    rng = np.random.default_rng(0)
    for n_features in (88, 1486, 10_381):
        table, labels = rng.normal(size=(8, n_features)), np.arange(8) % 2
        model = AggMapNetClassifier(RandomLayout(), epochs=1, random_state=0, verbose=False)
        model.fit(table, labels).predict_proba(table)  # so that tracing is not timed
        adapter, background = MapAdapter(model, table[:1]), model.layout_.scale(table).mean(axis=0)
        runs = [cpu_timed(list, adapter.as_outputs(adapter.changes(background))) for _ in range(2)]
        [(_, features, _, outputs)], seconds = runs[-1]

        picks = rng.permutation(len(features))[:BRUTE_FORCE_FEATURES]
        rows = np.repeat(adapter.values, len(picks), axis=0)
        rows[np.arange(len(picks)), features[picks]] = background[features[picks]]
        expected, brute = cpu_timed(model.predict_images, model.layout_.to_images(rows))
        brute *= len(features) / len(picks)
        print(
            f"{n_features} features: windows {seconds:.3f} s, brute force {brute:.3f} s, "
            f"{brute / seconds:.1f} times; differ by {abs(outputs[picks] - expected).max():.0e}"
        )

    table, labels = rng.normal(size=(20, 17_954)), np.arange(20) % 2
    model = AggMapNetPlusClassifier(RandomLayout(), epochs=1, random_state=0, verbose=False)
    effect_explain(model.fit(table, labels), table[:2])  # so that tracing is not timed
    _, effect = cpu_timed(effect_explain, model, table)
    _, exact = cpu_timed(simply_explain, model, table[:1], labels[:1], reference=table)
    print(f"AggMapNet+, 17954 features: gradients {effect / 20:.2f} s, windows {exact:.1f} s")


def backgrounds(kinds, n_tables=3):
    """150 samples, 88 features; four markers are 1 SD higher in the cases and four lower."""
    shifts, labels = np.r_[[1] * 4, [-1] * 4, [0] * 80], np.arange(150) % 2
    rows = []
    for kind, seed in product(kinds, range(n_tables)):
        normal = np.random.default_rng(seed).normal(size=(150, 88)) + np.outer(labels, shifts)
        table = pd.DataFrame(SHAPES[kind](normal)).add_prefix("f")
        for name, scores in pooled_importances(table, labels, seed).items():
            top, noise = table.columns.isin(scores.nlargest(8).index), scores[shifts == 0]
            area = roc_auc_score(shifts != 0, scores)
            bias = noise.mean() / scores[shifts != 0].mean()
            rows.append(
                (kind, name, top.sum(where=shifts != 0) / 8, area, (noise > 0).mean(), bias)
            )
    measures = ["markers_in_top_8", "roc_auc", "noise_above_0", "noise_over_markers"]
    found = pd.DataFrame(rows, columns=["values", "background", *measures])
    print(found.groupby(["values", "background"], sort=False).mean().round(3).to_string())


def pooled_importances(table, labels, seed):
    pooled = pd.DataFrame(0.0, table.columns, ["mean", "min"])
    for fold, (train, test) in enumerate(StratifiedKFold(3).split(table, labels)):
        model = AggMapNetClassifier(epochs=40, random_state=3 * seed + fold, verbose=False)
        model.fit(table.iloc[train], labels[train])
        for name in pooled:
            pooled[name] += simply_explain(
                model, table.iloc[test], labels[test], reference=table.iloc[train], background=name
            )[1]
    return pooled


def deep_som():
    """500 samples; 40 modules of 50 correlated features among 16,000 of noise."""
    rng = np.random.default_rng(0)
    table, factors = rng.normal(size=(500, 18_000)), rng.normal(size=(500, 40))
    table[:, :2000] += 2 * np.repeat(factors, 50, axis=1)
    model, labels = DeepSOMClassifier(random_state=0), factors[:, :3].sum(axis=1) > 0
    _, first = cpu_timed(model.fit, table, labels)
    _, again = cpu_timed(model.set_params(penalty=0.05).fit, table, labels)
    kept = len(set(model.selector_.selected_ // 50) & set(range(40)))
    print(f"Fit {first:.1f} s, another penalty {again:.1f} s; {kept} of 40 modules represented")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("measure", choices=["speed", "backgrounds", "deep_som"])
    parser.add_argument("--values", nargs="+", choices=SHAPES, default=list(SHAPES))
    arguments = parser.parse_args()
    given = {"backgrounds": [arguments.values]}
    globals()[arguments.measure](*given.get(arguments.measure, []))
