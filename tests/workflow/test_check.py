"""What a user sees of faults and doubts in the inputs."""

import numpy as np
import pytest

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
    assert "Dataset 'd': 'days' alone nearly separates" in project.run()
    page = (project.results / "report.html").read_text()
    assert 0 < page.find("alone nearly separates") < page.index("<h2>Findings")
