"""The sections on the paper: its claims, the audit and the analyses."""

import html
import re

import numpy as np
import pandas as pd
import pytest

from aggmap.benchmark.analyses.findings import Plate
from aggmap.report.analysis_sections import plot_plate, plot_restoration
from aggmap.report.audit_sections import audit_questions
from aggmap.report.claim_sections import claim_finding, claim_section
from aggmap.report.markdown import write_markdown
from aggmap.report.page import write_report
from aggmap.report.results import Results
from aggmap.report.tables import recall_table

NETWORK = {"estimator": "a.Net", "layout": "umap", "params": {"layout__n_channels": 5}}
ENTRIES = {
    "one": NETWORK | {"title": "One", "params": {"layout__n_channels": 1}},
    "other": NETWORK | {"title": "Other", "params": {"layout__n_channels": 1, "epochs": 2}},
    "five": NETWORK | {"title": "Five"},
    "trees": {"title": "Trees", "estimator": "a.RandomForestClassifier", "params": {}},
}
CLAIMS = pd.DataFrame(
    [
        ("Cut: short run", "accuracy", 0.99, 0.9, 0.88, 0.92, "not comparable", "Few epochs."),
        ("Cut: tasks", "wins", 12, 9, np.nan, np.nan, "not comparable", "Few epochs."),
        ("Full: near", "accuracy", 0.945, 0.94, 0.92, 0.96, "reproduced", "Close."),
        ("Full: far", "ssim", 0.5, 0.2, np.nan, np.nan, "differs", "Far."),
        ("Absent: anything", "accuracy", 0.5, np.nan, np.nan, np.nan, "not run", "Run it."),
    ],
    columns=["description", "metric", "published", "ours", "ci_low", "ci_high", "verdict", "why"],
).assign(n_seeds=[1, 1, 3, 1, 0], seed_low=0.93, seed_high=0.95)


def analysed(run, table, measures, plate=None):
    rows = [(at, *each) for at, values in measures.items() for each in values.items()]
    run.add(table, pd.DataFrame(rows, columns=["condition", "metric", "value"]), method="net")
    run.facts["plates"] = {table: f"{table}.plate"} if plate else {}
    if plate:
        plate.save(run.folder / f"{table}.plate")


def restructured(run, plate=None):
    likeness = {"ssim": 0.25, "distance_correlation": 0.4}
    measures = {
        "fraction=0.1": {"n_images": 600} | likeness,
        "fraction=1": {"n_images": 6000, "ssim": 0.85, "distance_correlation": 0.97},
        "umap_epochs=10": likeness | {"graph_loss": 9.0, "graph_correlation": 0.7},
        "umap_epochs=2": likeness | {"graph_loss": 11.0, "graph_correlation": 0.1},
    }
    analysed(run.dataset("digits", {}), "restructuring", measures, plate)


def words(run):
    tables, provenance = run.write()
    page = run.folder / "report.html"
    write_report(run.folder, tables, provenance, page, run.folder / "figures")
    write_markdown(tables, provenance, run.folder / "tables.md")
    text = re.sub(r"<style>.*?</style>|<[^>]+>", "", page.read_text("utf-8"), flags=re.DOTALL)
    return html.unescape(text), (run.folder / "tables.md").read_text("utf-8")


def test_covered_claims_are_shown_with_each_reason_once_and_the_rest_counted():
    finding = claim_finding(CLAIMS)
    assert finding.verdict == "1 of 2 comparable claims is reproduced."
    assert finding.evidence.endswith("under Full. Not comparable: 2. Not run: 1.")
    full, cut = claim_section(CLAIMS).blocks[2:]
    assert (full.title, full.folded, cut.folded) == ("Full: 1 reproduced, 1 differing", False, True)
    assert full.blocks[0].rows[0][3:5] == ["0.945", "0.940\n(0.920\N{EN DASH}0.960)"]
    assert full.blocks[0].rows[0][5] == "0.930\N{EN DASH}0.950\n(3 seeds)"
    assert cut.blocks[0].rows[1][3:] == ["12", "9", "\N{EN DASH}"]
    assert cut.blocks[0].caption.count("Few epochs.") == 1
    assert claim_finding(CLAIMS[:2]).verdict.startswith("No claim")


@pytest.mark.parametrize("order", [1, -1])
def test_the_audit_finds_its_rivals_by_their_entries_and_keeps_the_sign(run, order):
    run.provenance["methods"] = ENTRIES
    skills = dict([("other", 9), ("one", 0), ("five", 3), ("trees", 12)][::order])
    run.experiment(protocol="published").dataset("d", skills, n=300, studies=["noise"])
    channels, forest = audit_questions(Results.load(*run.write()))
    assert (
        "higher than the one-channel network in 1 of 1 case, and lower in 0"
        in channels.finding().verdict
    )
    assert channels.table().rows[0][:4] == ["d", "published", "0.2, 0.4", "\N{EN DASH}"]
    assert forest.table().rows[0][2:4] == ["\N{EN DASH}", "0.2, 0.4"]
    means = pd.concat(run.tables["noise"]).query("metric == 'accuracy' and noise_sd == 0.4")
    means = means.set_index("method")["mean"]
    assert channels.table().rows[0][-1].startswith(f"{means['five'] - means['one']:.3f}\n")


def test_the_audit_counts_shared_work_once_and_needs_a_published_experiment(run):
    for name in ("first", "again"):
        run.experiment(name).dataset("d", {"A": 0}, studies=["layouts"])
    assert not audit_questions(Results.load(*run.write()))
    run.experiment("paper", "published").dataset("d", {"A": 0}, studies=["layouts"])
    (question,) = audit_questions(Results.load(*run.write()))
    assert list(question.cases) == [("d", "strict"), ("d", "published")]
    assert question.finding().verdict == "AggMap cannot be told apart from a random layout."


def test_recalls_start_with_the_leaders_hardest_class(run):
    run.dataset("d", {"poor": 0, "good": 3}, classes=("a", "b", "c"), n=90)
    for method, recalls in {"poor": [0.1, 0.5, 0.3], "good": [0.9, 0.6, 0.8]}.items():
        rows = pd.DataFrame({"class": list("abc"), "n_samples": 30, "recall": recalls})
        run.add("classes", rows, method=method)
    table = recall_table(Results.load(*run.write()).experiments[0].trials[0])
    assert table.header[2:] == ["good", "poor"]
    assert table.rows[0] == ["b", "30", "0.600", "0.500"]


def test_plates_and_curves_put_each_value_in_its_place(run):
    images = np.random.default_rng(0).random((2, 3, 4, 4))
    (axes,) = plot_plate(Plate(list("abc"), {"top": images[0], "low": images[1]})).axes
    drawn = axes.images[5]
    assert np.array_equal(drawn.get_array(), images[1, 2])
    assert np.reshape(drawn.get_extent(), (2, 2)).mean(axis=1) == pytest.approx([2, 1])

    restructured(run)
    grid = plot_restoration(Results.load(*run.write()).experiments[0].trials[0]).axes
    assert grid[0].lines[0].get_xydata().tolist() == [[600, 0.25], [6000, 0.85]]
    assert grid[2].lines[0].get_xydata().tolist() == [[2, 11], [10, 9]]


def test_experiments_without_methods_show_their_analyses_and_a_map_is_drawn_once(run):
    plate = Plate([r"<b>$\x$", "2"], {"Original": np.ones((2, 4, 4))})
    restructured(run.experiment("pixels", "published"), plate)
    run.mapped(list("abcd"))
    saliency = {
        f"explainer={name};noise_sd=0": {"correlation": r, "ssim": 0.3}
        for name, r in {"simply": 0.7, "simply_unthresholded": 0.4, "shapley": 0.5}.items()
    }
    analysed(run.experiment("local").dataset("digits", {}), "explainers", saliency, plate)
    run.mapped(list("abcd"))
    run.experiment("tables")
    timed = {"correlation": 0.86, "n_features": 30, "simply_seconds": 1, "shapley_seconds": 90}
    analysed(run.dataset("cells", {}), "explainers", {"global": timed})
    known = {"channel_mutual_information": 0.3, "neighbour_agreement": 0.6}
    known["neighbour_agreement_by_chance"] = 0.25
    analysed(run.dataset("cycle", {}), "annotation", {"phase": known})
    run.dataset("scored", {"A": 3})
    run.tables["reproduction"].append(CLAIMS)
    paired = {"difference": 0.05, "ci_low": 0.01, "ci_high": 0.09, "p_value": 0.01, "cut_down": ""}
    about = {"dataset": "cells", "method": "net", "published_experiment": "pixels"}
    protocols = pd.DataFrame({"metric": ["roc_auc", "accuracy"], "strict_experiment": "local"})
    run.tables["protocols"].append(protocols.assign(**paired, **about))
    run.provenance["methods"]["net"] = {"title": "Net"}

    page, markdown = words(run)
    for text in (page, markdown):
        assert "A map of 6,000 images gives back the pictures with an SSIM of 0.850" in text
        assert "at 0.700 for Simply and 0.500 for Shapley" in text
        assert "importances correlate at 0.860" in text
        assert "60% of neighbouring features share their phase, against 25%" in text
        assert "1 of 2 comparable claims is reproduced" in text
        assert "The published protocol scores higher than the strict one in 1 of 1 case" in text
        assert not re.search(r"\bnan\b|pictures only|Absent", text)
    assert page.index("Does the protocol matter?") < page.index("A, the only method scored, beats")
    assert "The map of digits is the one drawn under pixels." in page
    stems = {file.stem for file in (run.folder / "figures").glob("*.svg")}
    assert {"pixels-restructuring", "pixels-restoration", "local-explainers"} < stems
    assert [stem for stem in stems if stem.endswith("grid")] == ["pixels-grid"]
