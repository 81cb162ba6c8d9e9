"""The ready configs: dry runs at full size, and the paper's experiments on tiny stand-ins."""

import gzip

import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.datasets import load_digits

from aggmap.plan.catalogue import Catalogue
from aggmap.plan.plan import Plan
from aggmap.plan.yaml_blocks import merge, read_yaml
from aggmap.tsv import read_tsv

FEWEST_LEVELS = {
    "noise": {"sd": [0, 0.36]},
    "channels": {"counts": [5]},
    "restructuring": {"fractions": [0.5], "umap_epochs": [20]},
}


def write_images(folder):
    digits = load_digits(n_class=3)
    for part, rows in (("train", slice(60)), ("test", slice(60, 75))):
        for kind, array in (("images", digits.images[rows] * 15), ("labels", digits.target[rows])):
            header = bytes([0, 0, 8, array.ndim]) + np.array(array.shape, ">u4").tobytes()
            content = gzip.compress(header + array.astype(np.uint8).tobytes())
            (folder / f"{part}-{kind}.gz").write_bytes(content)


def stand_in(entry):
    """Tiny files in place of the dataset's, under the same published protocol."""
    published = {key: value for key, value in entry["published"].items() if key != "dataset"}
    published = merge(published, {"cv": {"outer": 2, "inner": 2, "seeds": [8]}})
    if entry.get("format") == "idx":
        files = {"table": "images", "labels": "labels"}
        own = {key: [f"train-{kind}.gz", f"test-{kind}.gz"] for key, kind in files.items()}
        own |= {key: entry[key] for key in ("format", "test", "where", "permute") if key in entry}
    elif "feature_facts" in entry:
        own = {"table": "genes.csv", "samples_in": "columns", "feature_facts": "phase"}
        own |= {"label": "sample", "label_pattern": "^(.)", "pictures_only": True}
    else:
        own = {"table": "table.csv"}
    return {"label": "label", "published": published, **own}


@pytest.mark.slow
def test_every_experiment_of_the_paper_runs_on_stand_ins(project, make_dataset):
    dataset = make_dataset(40, 16)
    dataset.table.assign(label=dataset.labels).to_csv(project.folder / "table.csv")
    genes = dataset.table[:6].set_axis(["a1", "a2", "a3", "b1", "b2", "b3"]).T
    genes.assign(phase=np.tile(["G1", "S"], 8)).to_csv(project.folder / "genes.csv")
    write_images(project.folder)

    config = read_yaml(project.root / "config/paper.yaml")
    catalogue = Catalogue(project.root / "workflow", config)
    config |= {"name": "study", "cut_down": "stand-ins", "datasets": {}}
    config["cv"] |= {"outer": 2, "inner": 2}
    for experiment in config["experiments"]:
        ids = catalogue.dataset_ids(experiment["datasets"])[: 2 if "one_map" in experiment else 1]
        config["datasets"] |= {
            id: stand_in(catalogue.dataset(id, "published").to_dict()) for id in ids
        }
        options = merge(experiment.get("options", {}), FEWEST_LEVELS)
        for study, key in (("prefit", "samples"), ("layouts", "layouts")):
            if study in options:
                options[study][key] = options[study][key][:2]
        experiment |= {"datasets": ids, "max_epochs": 1, "options": options}
        experiment.pop("published_cv", None)
        experiment.pop("model_seeds", None)
    for id in ("rf", "rf_pca", "rotf", "rotf_fs", "xgb", "xgb_fs", "lgb", "lgb_fs"):
        config["methods"][id] = {"params": {"n_estimators": 3}}
    project.write("config.yaml", yaml.safe_dump(config))
    project.run()

    tables = {file.name: read_tsv(file) for file in (project.results / "tables").iterdir()}
    reported = pd.concat(table["experiment"] for table in tables.values() if "experiment" in table)
    assert set(reported) >= {experiment["name"] for experiment in config["experiments"]}
    assert all(len(table) for table in tables.values())
    assert len(set(tables["ranks.tsv"]["method"])) == 13
    assert set(tables["reproduction.tsv"]["verdict"]) <= {"not comparable", "not run"}
    conclusions = tables["conclusions.tsv"].set_index("id")
    assert conclusions.loc[["mnist_map", "mnist_noise", "cov_d_svm"], "difference"].notna().all()


def test_dry_run_of_every_built_in_dataset(project):
    ids = list(Catalogue(project.root / "workflow", {}).built_in["dataset"])
    config = {"name": "study", "run": {"datasets": ids, "methods": ["aggmapnet", "lgr"]}}
    project.write("config.yaml", yaml.safe_dump(config))
    assert project.pending()["prepare_dataset"] == len(ids)


def test_an_experiment_of_the_paper_can_be_run_alone(root):
    config = read_yaml(root / "config/paper.yaml")
    whole, alone = (Plan(config | more, root / "workflow") for more in ({}, {"only": "cov_d"}))
    assert [dataset for dataset, _ in alone.prepared] == ["cov_d"]
    assert set(alone.work_files()) < set(whole.work_files())
    shared = {
        cell.map_fit.key for cell in whole.cells.values() if cell.prefit.pool and cell.map_fit
    }
    assert len(shared) == 1
