import pytest

from aggmap.tsv import read_tsv

CONFIG = """
name: study
run: {datasets: [own], methods: [rank_ridge]}
datasets:
  own:
    table: table.csv
    labels: labels.csv
    label: diagnosis
    transform: log10
    validation:
      lund: {table: lund.csv, labels: null}
"""


@pytest.mark.slow
def test_a_validation_cohort_is_scored_unasked_and_its_file_is_followed(
    project, write_table, make_dataset
):
    write_table(project).write("config.yaml", CONFIG)
    cohort = make_dataset(30, classes=("viral", "bacterial"), seed=2)
    lund = (2**cohort.table).add_prefix("lund", axis=0).assign(diagnosis=cohort.labels)
    lund.to_csv(project.folder / "lund.csv", index_label="id")
    project.run()

    score = read_tsv(project.results / "tables/validation.tsv").set_index("metric").loc["roc_auc"]
    assert (score["cohort"], score["n_samples"]) == ("lund", 30) and score["mean"] > 0.9
    assert "Does it hold elsewhere?" in (project.results / "report.html").read_text()
    assert not project.pending()
    lund[:20].to_csv(project.folder / "lund.csv", index_label="id")
    assert project.pending()["prepare_dataset"] == 1
