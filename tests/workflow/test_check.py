"""What a user sees of faults and doubts in the inputs."""

import numpy as np
import pytest

from aggmap import FinalModel
from aggmap.errors import InputError

pytestmark = pytest.mark.slow

CONFIG = """
name: study
run: {datasets: [d], methods: [lgr]}
cv: {outer: 2, inner: 2}
datasets:
  d:
    table: table.csv
    label: diagnosis
"""


def test_a_key_given_twice_stops_the_run(project):
    project.write("config.yaml", CONFIG + "    label: sex\n")
    assert "'label' is given again after line 8" in project.run("check", fails=True)


def test_a_lone_separating_column_is_named_by_check_and_above_the_findings(project, make_dataset):
    dataset = make_dataset(40, shift=0)
    days = 9 * dataset.codes + np.arange(40) % 7
    dataset.table.assign(days=days, diagnosis=dataset.labels).to_csv(project.folder / "table.csv")
    project.write("config.yaml", CONFIG)
    assert "Dataset 'd': 'days' alone nearly separates" in project.run("check")
    assert "'days' alone nearly separates" in project.run()
    page = (project.results / "report.html").read_text()
    assert 0 < page.find("alone nearly separates") < page.index("<h2>Findings")


def test_new_samples_in_other_units_are_refused_unless_that_is_turned_off(project, make_dataset):
    dataset = make_dataset(40)
    table = 2**dataset.table
    table.assign(diagnosis=dataset.labels).to_csv(project.folder / "table.csv")
    new = table[:2].set_axis(["fine", "large"]).mul([1, 1e5], axis=0)
    new.to_csv(project.folder / "new.csv")
    config = CONFIG + "    transform: log2p1\n    predict: new.csv\n"
    project.write("config.yaml", config)
    assert "samples, 'large' lie far above" in project.run("check", fails=True)
    project.write("config.yaml", config + "    extrapolate: true\n")
    project.run("collect_results")
    assert list(project.tables()["new_samples.tsv"]["sample"]) == ["fine", "large"]
    model = FinalModel.load(project.results / "models/d/lgr.model", allow_pickle=True)
    with pytest.raises(InputError, match="'large' lie far above"):
        model.predict(new)


def test_two_views_of_one_table_are_not_ranked_as_independent(project, make_dataset):
    dataset = make_dataset(40)
    (2**dataset.table).assign(diagnosis=dataset.labels).to_csv(project.folder / "table.csv")
    config = CONFIG.replace("[d]", "[d, logged]").replace("[lgr]", "[lgr, knn]")
    project.write("config.yaml", config + "  logged: {base: d, transform: log2p1}\n")
    project.run()
    assert set(project.tables()["ranks.tsv"]["n_independent"]) == {1}
    assert "share samples, so the ranks cannot" in (project.results / "report.html").read_text()
