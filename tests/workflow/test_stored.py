"""From a real run to its conclusions, the stored results and the manual."""

import json
import shutil

import pytest

from aggmap.cli import refresh
from aggmap.report.manual import outdated_files
from aggmap.results.reference import Reference
from aggmap.tsv import read_tsv

CONFIG = """
name: study
conclusions: true
cv: {outer: 3, inner: 2}
experiments:
  - {name: deep_som, datasets: [a, b], methods: [elastic_net, deep_som_enet, lgr]}
datasets:
  a: {table: a.csv, label: label}
  b: {table: b.csv, label: label}
methods:
  elastic_net: {params: {penalty: 0.02}}
  deep_som_enet: {params: {penalty: 0.02, n_units: 4, n_levels: 1}}
"""


@pytest.mark.slow
def test_a_run_reaches_the_manual(project, make_dataset, root, tmp_path):
    for seed, name in enumerate("ab"):
        dataset = make_dataset(60, 40, shift=0.7, seed=seed)
        dataset.table.assign(label=dataset.labels).to_csv(project.folder / f"{name}.csv")
    project.write("config.yaml", CONFIG)
    project.run(cores=1)
    sizes = read_tsv(project.results / "tables/scores.tsv").groupby("method")["signature_size"]
    assert sizes.max()["deep_som_enet"] <= 4 < sizes.min()["elastic_net"]
    assert "signature is longer" in (project.results / "report.html").read_text("utf-8")
    findings = (project.results / "findings.txt").read_text("utf-8")
    assert findings.startswith("== The papers, checked ==\nSokolovska et al. (2016) (")

    file = project.results / "provenance.json"
    file.write_text(json.dumps(json.loads(file.read_bytes()) | {"revision": "committed"}))
    for folder in ("workflow", "config", "docs"):
        shutil.copytree(root / folder, tmp_path / folder)
    shutil.copy(root / "README.md", tmp_path)
    refresh(tmp_path, [project.results])
    assert not outdated_files(tmp_path)
    reference = Reference.of(tmp_path)
    row = reference.read("conclusions").set_index("id").loc["som_signature"]
    assert (row["verdict"], row["cut_down"]) == ("holds", "2 of 5 tasks")
    fewer = sizes.mean()["elastic_net"] - sizes.mean()["deep_som_enet"]
    assert row["difference"] == pytest.approx(fewer, abs=1e-5)
    assert [len(reference.read(it)) for it in ("cells", "scores")] == [6, 18]
    assert "**holds**, cut down (1)" in (tmp_path / "docs/reproduction.md").read_text("utf-8")
