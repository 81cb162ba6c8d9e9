"""A synthetic results folder, in the form that the workflow writes."""

import json
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from aggmap.maps.rivals import RandomLayout
from aggmap.stats.predictions import Predictions
from aggmap.stats.scoring import Scores
from aggmap.stats.significance import compare_methods, pool_differences, rank_methods
from aggmap.tsv import write_tsv

LEVELS = {
    "noise": ("noise_sd", [0, 0.2, 0.4]),
    "channels": ("n_channels", [1, 3, 5]),
    "layouts": ("layout", ["umap", "random"]),
    "prefit": ("prefit", [10, "train"]),
    "imbalance": ("ratio", [1, 4]),
    "label_noise": ("shuffled_share", [0, 0.5]),
}


@dataclass
class Run:
    """Collects made-up experiments, then writes their tables and provenance into ``folder``."""

    folder: object
    tables: dict = field(default_factory=lambda: defaultdict(list))
    provenance: dict = field(
        default_factory=lambda: {
            "name": "study",
            "created": "2026-01-02T03:04:05+00:00",
            "seed": 7,
            "config": {"name": "study"},
            "revision": "abc123",
            "versions": {"aggmap-bench": "0.1.0", "scikit-learn": "1.9.0"},
            **{key: [] for key in ("experiments", "final_models", "unavailable", "missing")},
            "methods": {},
        }
    )

    def experiment(self, name="main", protocol="strict", cut_down=""):
        facts = {"name": name, "protocol": protocol, "cut_down": cut_down}
        facts["options"] = {"explain": {"top_k": 5}}
        self.provenance["experiments"].append(facts | {"methods": [], "datasets": []})
        return self

    def dataset(self, name, skills, classes=("well", "ill"), n=100, studies=(), **facts):
        """``skills`` gives each method's distance between classes, in SDs of its errors."""
        if not self.provenance["experiments"]:
            self.experiment()
        experiment = self.provenance["experiments"][-1]
        self.facts = {
            **{"id": name, "title": name, "credit": "", "notes": [], "checksums": {}},
            **{"n_samples": n, "n_groups": n, "n_features": 30, "missing_share": 0.0},
            **{"design": "cv", "repeats": 1, "outer": 5, "inner": 3, "tune_by": "brier"},
            **{"pictures_only": not skills, "map": None, "examples": None},
            "classes": dict.fromkeys(classes, n // len(classes)),
            **facts,
        }
        self.rng = np.random.default_rng(len(experiment["datasets"]))
        experiment["datasets"].append(self.facts)
        experiment["methods"] = list(dict.fromkeys([*experiment["methods"], *skills]))
        frames = {method: self._predict(skill) for method, skill in skills.items()}
        main = {"setting": "", "perturbation": ""}
        for place, (method, frame) in enumerate(frames.items()):
            self.provenance["methods"].setdefault(method, {"title": method, "grid": {"c": [1, 2]}})
            self.add("predictions", frame, method=method, **main)
            scores = self._score(frame).by_fold.stack().reset_index(name="value")
            scores = scores.assign(chosen="{}", fit_seconds=3.0 ** (place % 6))
            self.add("scores", scores, method=method, **main)
            self.add("summary", self._summarise(frame), method=method)
        self.add("pairwise", self._compare(frames))
        for study in studies:
            self._study(study, skills)
        return self

    def mapped(self, features):
        table = pd.DataFrame(self.rng.normal(size=(20, len(features))), columns=features)
        stem = f"map{len(list(self.folder.glob('*.map')))}"
        RandomLayout(n_channels=3, random_state=0).fit(table).save(self.folder / f"{stem}.map")
        classes = list(self.facts["classes"])[:20]
        examples = table[: len(classes)].set_axis([f"Mean of {name}" for name in classes]).T
        write_tsv(examples.rename_axis("feature").reset_index(), self.folder / f"{stem}.tsv")
        self.facts.update(map=f"{stem}.map", examples=f"{stem}.tsv")
        return self

    def explained(self, method, features, above_chance=True):
        rank, folds = np.arange(1, len(features) + 1), self.facts["outer"]
        markers = pd.DataFrame({"rank": rank, "feature": features, "importance": 1 / rank}).assign(
            **{"importance_sd": 0.1 / rank, "top_k_share": 1 / rank, "stable": rank < 3},
            **{"direction": np.where(rank % 3, "higher", "lower"), "p_value": 0.01, "q_value": 0.2},
        )
        numbers = {"overlap": 0.3, "chance_overlap": 0.36, "rank_correlation": 0.5, "p_value": 0.01}
        numbers |= {"best_overlap": 0.6, "best_chance_overlap": 0.2}
        numbers |= {"overlap_p_value": 0.01, "best_q_value": 0.002}
        agreement = pd.DataFrame([numbers]) * (1 if folds > 1 else np.nan)
        agreement = agreement.assign(
            n_folds=folds, top_k=5, best_k=3, above_chance=above_chance and folds > 1
        )
        classes = list(self.facts["classes"])
        for name in classes[len(classes) == 2 :]:
            self.add("biomarkers", markers, method=method, **{"class": name})
            self.add("agreement", agreement, method=method, **{"class": name})
        return self

    def add(self, table, rows, **columns):
        experiment = self.provenance["experiments"][-1]
        about = {key: experiment[key] for key in ("protocol", "cut_down")}
        about |= {"experiment": experiment["name"], "dataset": self.facts["id"]}
        self.tables[table].append(rows.assign(**about, **columns))

    def write(self):
        """The folder of tables and the provenance file."""
        tables = {name: pd.concat(parts) for name, parts in self.tables.items()}
        if "summary" in tables:
            tables["ranks"] = pd.concat(
                rank_methods(rows).assign(experiment=name)
                for name, rows in tables["summary"].groupby("experiment")
            )
        if len(tables.get("pairwise", ())):
            tables["pooled"] = pd.concat(
                pool_differences(rows).assign(experiment=name)
                for name, rows in tables["pairwise"].groupby("experiment")
            )
        files = {f"{name}.tsv" + ".gz" * (name == "predictions"): name for name in tables}
        (self.folder / "tables").mkdir(exist_ok=True)
        for file, name in files.items():
            write_tsv(tables[name], self.folder / "tables" / file)
        provenance = json.dumps(self.provenance | {"tables": list(files)})
        (self.folder / "provenance.json").write_text(provenance)
        return self.folder / "tables", self.folder / "provenance.json"

    def _study(self, study, skills):
        column, levels = LEVELS[study]
        one_method = study in ("channels", "layouts", "prefit")
        rivals = defaultdict(dict)
        for method in list(skills)[: 1 if one_method else None]:
            for step, level in enumerate(levels):
                frame = self._predict(skills[method] / (1 + step))
                summary = self._summarise(frame)
                if study in ("layouts", "prefit"):
                    summary["neighbour_preservation"] = 0.6 / (1 + 5 * step)
                self.add(study, summary, method=method, **{column: level})
                condition, name = ("", str(level)) if one_method else (f"{column}={level}", method)
                rivals[condition][name] = frame
        for condition, frames in rivals.items():
            pairs = self._compare(frames)
            pairs = pairs.rename(columns={"method": "first", "other": "second"})
            self.add("contrasts", pairs, method="", study=study, condition=condition)

    def _summarise(self, frame):
        return self._score(frame).summary()

    def _score(self, frame):
        return Scores.of(Predictions(frame, list(self.facts["classes"])), self.facts["design"], 0)

    def _compare(self, frames):
        return compare_methods({name: self._score(frame) for name, frame in frames.items()})

    def _predict(self, skill):
        classes, samples = np.array(list(self.facts["classes"])), np.arange(self.facts["n_samples"])
        truth = np.eye(len(classes))[samples % len(classes)]
        probabilities = softmax(self.rng.normal(skill * truth), axis=1)
        return pd.DataFrame(probabilities, columns=[f"p_{name}" for name in classes]).assign(
            repeat=0,
            fold=samples // len(classes) % self.facts["outer"],
            sample=samples.astype(str),
            group=samples.astype(str),
            label=classes[truth.argmax(axis=1)],
            predicted=classes[probabilities.argmax(axis=1)],
        )


@pytest.fixture
def run(tmp_path):
    return Run(tmp_path)


@pytest.fixture(scope="module")
def shared_run(tmp_path_factory):
    return Run(tmp_path_factory.mktemp("results"))
