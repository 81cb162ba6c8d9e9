import pandas as pd
import pytest

from aggmap.tsv import read_tsv

CONFIG = """
name: study
cv: {outer: 2, inner: 2}
run: {datasets: [sepsis], methods: [], studies: [panel]}
studies:
  panel: {sizes: [3]}
datasets:
  sepsis:
    {table: table.csv, labels: labels.csv, label: diagnosis, transform: log2p1, predict: new.csv}
"""


@pytest.mark.slow
def test_a_panel_scores_and_explains_new_samples_that_have_only_its_columns(project, write_table):
    write_table(project).write("config.yaml", CONFIG)
    markers = ["PC(16:0/18:1)", "[M+H]+", "1,5-AG"]
    new = project.folder / "new.csv"
    table = pd.read_csv(new, index_col=0)[markers]
    table.reindex([*table.index, "unmeasured"]).to_csv(new)
    project.run(cores=1)

    calls = read_tsv(project.results / "tables/new_samples.tsv")
    assert set(calls["method"]) == {"lgr.panel3"}
    assert list(calls["predicted"]) == ["viral", "bacterial"] * 3 + [""]
    leading = read_tsv(project.results / "tables/new_sample_features.tsv")
    assert len(leading) == 18 and set(leading["feature"]) == set(markers)
    page = (project.results / "report.html").read_text(encoding="utf-8")
    assert "Coefficients of Logistic regression, panel of 3" in page and "Why these calls" in page
    assert "for the features that it reads are all missing" in page
