"""How often the report's claims are false, and how often true ones are found, under each design.

Each run draws a table, trains cheap models on the project's own splits, and applies the project's
own statistics. Features form three blocks. On a table with signal, A and B hold equally much and
C holds none, so ridge on A and ridge on B are equally good methods. On noise, all methods are.

    python benchmarks/error_rates.py --out rates.tsv
"""

import argparse
from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from aggmap.benchmark.splits import make_splits
from aggmap.datasets.record import Dataset
from aggmap.paper.audit import compare_protocols
from aggmap.spec.cell import Splitting, Task
from aggmap.spec.dataset import DatasetSpec
from aggmap.stats.intervals import ALPHA, clearly_above_chance, paired_test
from aggmap.stats.metrics import METRICS
from aggmap.stats.predictions import Predictions
from aggmap.stats.scoring import Scores
from aggmap.stats.significance import compare_methods, pooled_test, rank_methods

BLOCKS = {"A": slice(0, 10), "B": slice(10, 20), "C": slice(20, 23)}
SEPARATION = 1.5  # of two classes' means within a block, in standard deviations
FLIPPED_SHARE = 0.2
N_SPLITS = 10  # runs take turns among this many draws of the folds
N_POOLED = 5  # runs that stand for the datasets of one experiment


@dataclass(frozen=True)
class Design:
    """``parts`` has the class sizes of each cohort or own fold, or of the training and test set."""

    kind: str = "cv"
    parts: tuple = ((40, 40),)
    outer: int = 5
    repeats: int = 1
    most_in_group: int = 1
    metrics: tuple = ("roc_auc", "accuracy")


DESIGNS = {
    "5 folds": Design(),
    "5 folds, 5 repeats": Design(repeats=5),
    "10 folds": Design(outer=10),
    "2 folds": Design(outer=2),
    "3 folds, 24 samples": Design(outer=3, parts=((12, 12),)),
    "Groups of 1 to 4": Design(most_in_group=4),
    "Rare class": Design(parts=((80, 20),), metrics=("roc_auc", "pr_auc", "mcc", "brier")),
    "Three classes": Design(parts=((30, 30, 30),)),
    "4 own folds": Design("folds", ((10, 10),) * 4),
    "Fixed test set": Design("fixed", ((40, 40), (20, 20))),
    "2 cohorts": Design("cohorts", ((20, 20),) * 2),
    "4 unlike cohorts": Design("cohorts", ((24, 8), (6, 14), (10, 10), (5, 15))),
}


def ridge(train, targets, test):
    centre, prior = train.mean(0), targets.mean(0)
    centred = train - centre
    penalised = centred.T @ centred + len(train) / 2 * np.eye(len(centre))
    odds = np.exp(4 * (test - centre) @ np.linalg.solve(penalised, centred.T @ targets)) * prior
    return odds / odds.sum(1, keepdims=True)


def neighbours(train, targets, test):
    distances = (train**2).sum(1) - 2 * test @ train.T
    return targets[distances.argpartition(5, axis=1)[:, :5]].mean(1)


# The learner, its features, and whether some training labels are changed, as in `label_noise`.
COMPARED = {
    "ridge A": (ridge, "A", False),
    "ridge B": (ridge, "B", False),
    "neighbours A": (neighbours, "A", False),
    "ridge C": (ridge, "C", False),
}
RIDGES = ["ridge A", "ridge B", "ridge C"]
METHODS = COMPARED | {"flipped A": (ridge, "A", True), "flipped B": (ridge, "B", True)}


class Simulation:
    """The samples and splits of a design. Each run draws new features for them."""

    def __init__(self, design, separation, seed):
        self.design, self.separation, self.rng = design, separation, np.random.default_rng(seed)
        sizes = np.array(design.parts)
        parts, codes = (it.ravel().repeat(sizes.ravel()) for it in np.indices(sizes.shape))
        self.groups = np.arange(len(codes)).repeat(np.arange(len(codes)) % design.most_in_group + 1)
        self.parts, self.codes = parts[self.groups], codes[self.groups]
        self.classes = tuple("abc"[: sizes.shape[1]])
        names = {"cv": None, "fixed": np.where(self.parts, "test", "")}
        self.dataset = Dataset(
            pd.DataFrame(index=np.arange(len(self.codes)).astype(str)),
            np.take(self.classes, self.codes),
            self.classes,
            self.groups.astype(str),
            design.kind,
            names.get(design.kind, self.parts.astype(str)),
        )
        splitting = Splitting(outer=design.outer, inner=3, repeats=design.repeats)
        tasks = (
            Task(
                "simulated",
                "strict",
                DatasetSpec(table="simulated.csv", label="class"),
                splitting=splitting,
                seed=int(it),
            )
            for it in self.rng.integers(2**31, size=N_SPLITS)
        )
        self.splits = [make_splits(self.dataset, task).outer for task in tasks]
        self.metrics = {name: METRICS[name] for name in design.metrics}

    def draw_features(self):
        features = self._with_signal(self.codes, self._noise(len(self.codes)))
        if self.design.most_in_group > 1:
            features += self._noise(self.groups.max() + 1)[self.groups]
        if self.design.kind == "cohorts":  # batch effects
            features += 0.5 * self._noise(len(self.design.parts))[self.parts]
        return features

    def predict(self, features, folds, method):
        learner, block, flipped = METHODS[method]
        values, n_classes, codes = features[:, BLOCKS[block]], len(self.classes), self.codes
        probabilities = []
        for fold in folds:
            trained = codes[fold.train]
            if flipped:
                trained = (trained + (self.rng.random(len(trained)) < FLIPPED_SHARE)) % n_classes
            targets = np.eye(n_classes)[trained]
            probabilities.append(learner(values[fold.train], targets, values[fold.test]))
        rows, sizes = np.concatenate([it.test for it in folds]), [len(it.test) for it in folds]
        leading = {
            "repeat": np.repeat([fold.repeat for fold in folds], sizes),
            "fold": np.repeat([fold.number for fold in folds], sizes),
            "sample": rows,
            "group": self.groups[rows],
            "label": self.dataset.labels[rows],
        }
        return Predictions.from_probabilities(leading, np.vstack(probabilities), self.classes)

    def score(self, features, run, method):
        predictions = self.predict(features, self.splits[run % N_SPLITS], method)
        seed = run // 50  # the bootstrap's draws are kept while the seed stays
        return Scores(predictions, self.design.kind, seed, self.metrics, len(self.codes))

    def fitted_models_score(self, features, method, metric):
        """What the one model of a fixed test set scores on many new samples."""
        learner, block, _ = METHODS[method]
        train, codes = self.splits[0][0].train, np.arange(2000) % len(self.classes)
        new = self._with_signal(codes, self._noise(len(codes)))[:, BLOCKS[block]]
        targets = np.eye(len(self.classes))[self.codes[train]]
        return metric.score(codes, learner(features[train, BLOCKS[block]], targets, new))

    def _noise(self, n_rows):
        return self.rng.normal(size=(n_rows, BLOCKS["C"].stop))

    def _with_signal(self, codes, features):
        for block in "AB":
            features[np.arange(len(codes)), BLOCKS[block].start + codes] += self.separation / 2**0.5
        return features


def simulate(design, separation, n_runs, seed):
    """By claim and metric, how often the claim was made in each run."""
    simulation, made = Simulation(design, separation, seed), defaultdict(list)
    intervals, leads, means = defaultdict(list), [], []
    for run in range(n_runs):
        features = simulation.draw_features()
        scores = {method: simulation.score(features, run, method) for method in METHODS}
        summaries = {it: scores[it].summary().to_dict("records") for it in COMPARED}
        pairs = compare_methods({it: scores[it] for it in COMPARED}).to_dict("records")
        leads += [it for it in pairs if (it["method"], it["other"]) == ("ridge A", "ridge B")]
        for position, (name, metric) in enumerate(simulation.metrics.items()):
            rows = {method: summary[position] for method, summary in summaries.items()}
            for claim, is_made in _claims(name, rows, pairs, scores, bool(separation)):
                made[claim, name].append(is_made)
            for method in RIDGES[:2]:
                row = rows[method]
                truth = np.nan
                if design.kind == "fixed":
                    truth = simulation.fitted_models_score(features, method, metric)
                intervals[name].append((row["mean"], row["ci_low"], row["ci_high"], truth))
        means += [(run, it, summary[0]["mean"]) for it, summary in summaries.items()]

    for name, rows in intervals.items():
        mean, low, high, truth = np.transpose(rows)
        truth = np.where(np.isnan(truth), mean.mean(), truth)  # the method's expected score
        made["interval misses", name] = ((truth < low) | (truth > high)).reshape(n_runs, -1).mean(1)
    for name, tests in pd.DataFrame(leads).groupby("metric"):
        experiments = tests.groupby(np.arange(n_runs) // N_POOLED)
        made["mean lead", name] = [pooled_test(it, None)[3] < ALPHA for _, it in experiments]
    if not separation:
        means = pd.DataFrame(means, columns=["dataset", "method", "mean"]).assign(metric="roc_auc")
        for _, summary in means.groupby(means["dataset"] // N_POOLED):
            made["ranks differ", "roc_auc"].append(rank_methods(summary)["friedman_p"][0] < ALPHA)
    return made


def _claims(metric, rows, pairs, scores, has_signal):
    """The claims about one run. Those that start with "power" are true, and the others false."""

    def above(method, n_methods):
        row = rows[method]
        return clearly_above_chance(row["ci_low"], row["chance"], row["p_chance"], n_methods)

    def differ(method, other):
        return paired_test(scores[method].estimate(metric, minus=scores[other]))[2] < ALPHA

    all_equal = metric == "roc_auc" and not has_signal  # every method's expected score is 0.5
    equals = combinations(RIDGES if all_equal else RIDGES[:2], 2)
    yield "better, of 2", np.mean([differ(*pair) for pair in equals])
    yield "contrast", differ("flipped A", "flipped B")
    if METRICS[metric].lower_is_better:  # a loss never leads the report
        return
    leader = max(rows, key=lambda method: rows[method]["mean"])
    if has_signal:
        yield "power: above chance", above(leader, len(rows))
        yield "power: better", differ("ridge A", "ridge C")
        return
    yield "above chance, alone", np.mean([above(method, 1) for method in RIDGES])
    yield "above chance, best of 4", above(leader, len(rows))
    if all_equal:
        yield "better, of 4", any(it["p_holm"] < ALPHA for it in pairs if it["metric"] == metric)
        yield "contrast of levels", differ("ridge A", "flipped A")


def simulate_audit(separation, n_runs, seed):
    """Two equal methods, each on its own draw of the folds, stand for the two protocols."""
    simulation, made = Simulation(Design(), separation, seed), defaultdict(list)
    for run in range(n_runs):
        features = simulation.draw_features()
        splits = (simulation.splits[(run + step) % N_SPLITS] for step in (0, 1))
        tables = (
            simulation.predict(features, *it).table for it in zip(splits, RIDGES[:2], strict=True)
        )
        for row in compare_protocols(*tables, simulation.classes, run // 50).itertuples():
            made["protocols differ", row.metric].append(row.p_value < ALPHA)
    return made


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--runs", type=int, default=400, help="for each design and kind of table")
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--designs", nargs="*", choices=DESIGNS, default=list(DESIGNS))
    parser.add_argument("--out", help="a file for every rate, with its Monte Carlo error")
    options = parser.parse_args()
    rows = []
    for name in options.designs:
        for table, separation in enumerate((0, SEPARATION)):
            seed = [options.seed, list(DESIGNS).index(name), table]
            made = simulate(DESIGNS[name], separation, options.runs, seed)
            if name == "5 folds":
                made |= simulate_audit(separation, options.runs, seed)
            for key, by_run in made.items():
                error = np.std(by_run) / np.sqrt(len(by_run))
                rows.append((name, separation, *key, np.mean(by_run), error, len(by_run)))
    columns = ["design", "separation", "claim", "metric", "rate", "error", "n"]
    rates = pd.DataFrame(rows, columns=columns)
    if options.out:
        rates.to_csv(options.out, sep="\t", index=False)
    print(summarise(rates))


def summarise(rates):
    """In percent: each false claim's highest rate over metrics and tables, and ROC-AUC's power."""
    over_datasets = rates["claim"].isin(["mean lead", "ranks differ", "protocols differ"])
    shown = rates[~rates["claim"].str.startswith("power") | (rates["metric"] == "roc_auc")]
    by_design = shown[~over_datasets[shown.index]].pivot_table(
        "rate", "design", "claim", "max", sort=False
    )
    overall = rates[over_datasets].groupby(["claim", "separation", "metric"])
    overall = overall.agg(percent=("rate", lambda it: 100 * it.mean()), n=("n", "sum"))
    return f"{(100 * by_design).to_markdown(floatfmt='.1f')}\n\n{overall.round(1)}"


if __name__ == "__main__":
    main()
