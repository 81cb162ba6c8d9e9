"""What an entry's reading keys leave in the tables and the report."""

from aggmap.report.outline import write_report


def test_display_names_and_the_steps_for_undetected_values_reach_the_report(project):
    def with_zeros(table):
        return table.assign(f0=table["f0"].where(table["f0"] > 11, 0), f1=[5] * 10 + [0] * 50)

    lines = "".join(f"f{number},GENE{number}\n" for number in range(16))
    (project.folder / "names.csv").write_text(lines)
    keys = {"missing": 0, "transform": "log10", "impute": "half_minimum", "min_detected": 0.25}
    project.dataset(n=60, edit=with_zeros, display_names="names.csv", **keys)
    project.config["methods"]["lgr"] = {"grid": {"C": [1]}}
    results = project.finish(studies=["explain"])

    markers = results.tables["biomarkers"]
    assert list(markers["display_name"]) == list(markers["feature"].str.replace("f", "GENE"))
    folder = project.folder / project.plan.folder
    write_report(folder)
    page = (folder / "report.html").read_text()
    assert f"{markers['display_name'].iloc[0]} ({markers['feature'].iloc[0]})" in page
    assert "kept the 15 features detected in at least 25% of the samples" in page
    assert "least detected value" in page
