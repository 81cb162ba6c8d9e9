"""What a co-author needs of the page: names, ticks, warnings, the checklist and the map's table."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from aggmap.maps.layout import Layout
from aggmap.report.blocks import Text
from aggmap.report.gallery import Gallery
from aggmap.report.outline import outline
from aggmap.report.style import feature_label, separate_ticks
from aggmap.report.topics import caveats, dome
from aggmap.report.topics.biomarkers import biomarker_table
from aggmap.report.topics.marker_plots import plot_markers
from aggmap.tsv import read_tsv

LINEAGE = "k__Bacteria|p__Fusobacteria|c__Fusobacteriia|g__Fusobacterium|s__Fusobacterium_nucleatum"


@pytest.mark.parametrize(
    ("name", "label"),
    [
        (LINEAGE, "…s__Fusobacterium_nucleatum"),
        ("Bacteria; Firmicutes; Clostridia; Lachnospiraceae; Blautia", "…Lachnospiraceae; Blautia"),
        ("P10636-2;P10636-6;P10636-7;P10636-8;P10636-9", "P10636-2;P10636-6;…P10636-8;P10636-9"),
        ("PC(16:0/18:1)", "PC(16:0/18:1)"),
    ],
)
def test_a_long_name_keeps_its_informative_end(name, label):
    assert feature_label(name) == label


def test_the_q_value_stands_right_beside_a_shortened_name(results):
    results.tables["biomarkers"]["feature"] = LINEAGE * 3 + results.tables["biomarkers"]["feature"]
    table = biomarker_table(results.experiments[0].datasets[0], "A")
    assert table.header[:2] == ["Feature", "q"]
    assert len({row[0] for row in table.rows if len(row[0]) <= 48}) == len(table.rows) > 3


def test_crowded_numbers_are_thinned_and_crowded_names_are_turned():
    figure = Figure((4, 3), layout="constrained")
    numbers, names, roomy = figure.subplots(3)
    ticks = [0.001, 0.002, 0.005, 0.5, 1]
    numbers.set_xticks(ticks, map(str, ticks))
    names.set_xticks(range(12), [f"Site number {n}" for n in range(12)])
    separate_ticks(figure)
    figure.draw_without_rendering()
    assert [it.get_text() for it in numbers.get_xticklabels()] == ["0.005", "0.5", "1"]
    assert [it.get_rotation() for it in names.get_xticklabels()] == [90] * 12
    assert len(roomy.get_xticklabels()) == 6


def test_the_boxes_are_the_percentiles_of_the_top_features(results):
    levels = results.tables["marker_levels"].query("method == 'A'")
    best = results.tables["biomarkers"].query("method == 'A'")["feature"].iloc[0]
    table = pd.read_csv(results.folder.parents[1] / "d.csv")
    expected = np.percentile(table[best][table["label"] == "ill"], [25, 75])
    axes = plot_markers(levels, ["well", "ill"]).axes[0]
    (box,) = (
        it.get_path().get_extents() for it in axes.patches if it.get_path().get_extents().x0 > 0
    )
    assert axes.get_title() == best
    np.testing.assert_allclose(box.intervaly, expected, rtol=1e-5)


def test_only_a_method_that_gives_one_answer_is_flagged(project):
    project.dataset(n=20).skilled({"A": 3})
    project.config["methods"]["stump"] = {"estimator": "sklearn.dummy.DummyClassifier"}
    (warning,) = caveats.warnings(project.finish().experiments)
    assert warning.text.startswith(
        "stump gave every sample of a fold the same probability, in 5 of 5"
    )


def test_the_checklist_tells_this_runs_facts(results):
    (experiment,) = results.provenance.experiments
    items = dict(dome.checklist(results.provenance, experiment, experiment.datasets[0]).rows)
    assert {item.partition(":")[0] for item in items} == {
        "Data",
        "Optimization",
        "Model",
        "Evaluation",
    }
    assert items["Data: provenance"].startswith(
        "200 samples (100 well and 100 ill) and 16 features"
    )
    assert "5-fold" in items["Data: splits"] and "seed, 7" in items["Optimization: configuration"]
    assert "No validation cohort" in items["Evaluation: method"]


@pytest.mark.parametrize("published", [{"prefit": "train"}, {"cv": {"splitter": "kfold"}}])
def test_the_checklist_says_truly_whether_published_splits_keep_patients_whole(project, published):
    def add_patients(table):
        return table.assign(patient=[f"p{row % 50}" for row in range(len(table))])

    project.dataset(edit=add_patients, group="patient", published=published).skilled({"A": 3})
    results = project.finish(protocol="published")
    tested = read_tsv(results.folder / "tables/predictions.tsv.gz")
    patients = tested["sample"].str[1:].astype(int) % 50
    are_whole = tested.groupby(patients)["fold"].nunique().max() == 1
    assert are_whole == ("cv" not in published)

    (experiment,) = results.provenance.experiments
    items = dict(dome.checklist(results.provenance, experiment, experiment.datasets[0]).rows)
    assert ("no fold splits" in items["Data: redundancy between splits"]) == are_whole
    assert ("in one fold" in items["Data: splits"]) == are_whole


def test_a_maps_positions_come_as_a_table(results):
    table = read_tsv(results.folder / "maps/d.tsv").set_index("feature")
    columns, layout = ["row", "column", "channel"], Layout.load(results.folder / "maps/d.map")
    assert len(table) == 16
    assert table[columns].to_dict() == layout.positions_[columns].to_dict()


def test_figures_stay_open_with_several_experiments(project, monkeypatch):
    project.dataset().skilled({"A": 3})
    project.config["experiments"] = [
        {"name": it, "datasets": ["d"], "methods": ["A"]} for it in "xyz"
    ]
    monkeypatch.setattr(Gallery, "add", lambda *_: Text("A figure."))
    sections = outline(project.finish(), Gallery(project.folder)).sections[1:4]
    assert [it.title for it in sections] == list("xyz")
    assert not any(getattr(topic, "folded", False) for it in sections for topic in it.blocks)
