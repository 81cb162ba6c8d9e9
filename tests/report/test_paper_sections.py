"""The sections on the paper: its claims, the audit and the analyses."""

import html
import re

import numpy as np
import pandas as pd
import pytest

from aggmap.paper.questions import audit_questions
from aggmap.report.outline import experiment_findings, write_report
from aggmap.report.topics.audit import audit_finding, audit_table
from aggmap.report.topics.claims import claim_finding, claim_section
from aggmap.report.topics.conclusions import conclusion_findings, conclusion_sections
from aggmap.report.topics.measures import plot_panel, plot_restoration
from aggmap.studies.annotation import Annotation
from aggmap.studies.explainers import Explainers
from aggmap.studies.findings import Findings, ImagePanel, measure_rows

PUBLISHED = {"prefit": "train"}
SPECTRAL = {"layout__embedding": "spectral"}  # which needs no compiler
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


def questions(results):
    return audit_questions(results.provenance, results.tables)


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


def test_each_tested_paper_has_a_finding_that_names_what_was_decided():
    rows = [("One", f"A beats {rival}", "holds", "") for rival in "BCDEFG"]
    rows += [
        ("One", "A is quick", "does not hold", "2 folds"),
        ("One", "A is small", "not run", ""),
        ("Two", "H beats I", "undecided", ""),
        ("Three", "J beats K", "not run", ""),
    ]
    conclusions = pd.DataFrame(rows, columns=["paper", "conclusion", "verdict", "cut_down"])
    conclusions = conclusions.assign(datasets="d", difference=0.1, ci_low=0.05, ci_high=0.15)
    ((table,),) = (section.blocks for section in conclusion_sections(conclusions))
    assert [row[3] for row in table.rows[5:]] == [
        "holds",
        "does not hold, cut down (1)",
        "undecided",
    ]
    assert table.caption.endswith(" (1) 2 folds.")

    one, two = conclusion_findings(conclusions)
    assert (one.subject, one.size) == ("One", "7 conclusions tested, 1 cut down")
    assert one.text == (
        "6 hold, 1 does not, and 0 are undecided. "
        "Holds: A beats B; A beats C; A beats D; A beats E; and 2 more. Does not hold: A is quick."
    )
    assert (two.size, two.text) == ("1 conclusion tested", "0 hold, 0 do not, and 1 is undecided.")
    assert conclusion_findings(conclusions[-1:]) == conclusion_sections(conclusions[-1:]) == []


@pytest.mark.parametrize("order", [1, -1])
def test_the_audit_finds_its_rivals_by_their_entries_and_keeps_the_sign(project, order):
    project.dataset(n=200, published=PUBLISHED)
    project.on_map("five", "umap", params=SPECTRAL | {"layout__n_channels": 5})
    one = {"layout__n_channels": 1}
    project.config["methods"] |= {
        "other": {"base": "five", "params": one | {"layout__scaling": "standard"}},
        "one": {"base": "five", "title": "One channel", "params": one},
    }
    project.config["studies"] = {"noise": {"sd": [0, 0.05, 0.1]}}
    methods = ["other", "one", "five"][::order]
    results = project.finish(methods=methods, studies=["noise"], protocol="published")
    (channels,) = questions(results)
    assert (
        "higher than the one-channel network in 1 of 1 case, and lower in 0"
        in audit_finding(channels).verdict
    )
    assert audit_table(channels).rows[0][:4] == ["d", "published", "0.05, 0.1", "\N{EN DASH}"]
    means = results.tables["noise"].query("metric == 'accuracy' and noise_sd == 0.1")
    means = means.set_index("method")["mean"]
    assert audit_table(channels).rows[0][-1].startswith(f"{means['five'] - means['one']:.3f}\n")


def test_the_audit_counts_shared_work_once_and_needs_a_published_experiment(project):
    project.dataset(published=PUBLISHED).on_map("net", "umap", params=SPECTRAL)
    project.config["methods"]["rf"] = {"params": {"n_estimators": 3}, "grid": {}}
    project.config["methods"]["net"]["params"] = SPECTRAL | {"layout__n_channels": 5}
    project.config["cv"]["outer"] = 2
    project.config["studies"] = {
        "layouts": {"method": "net", "layouts": ["umap", "random"]},
        "noise": {"sd": [0.1]},
    }
    run = {"datasets": ["d"], "methods": ["net", "rf"], "studies": ["layouts", "noise"]}
    project.config["experiments"] = [run | {"name": "first"}, run | {"name": "again"}]
    assert not questions(project.finish())
    project.config["experiments"].append(run | {"name": "paper", "protocol": "published"})
    protocol, layout, forest = questions(project.finish())
    assert list(protocol.cases) == [("d", "net"), ("d", "Random forest")]
    assert list(layout.cases) == list(forest.cases) == [("d", "strict"), ("d", "published")]
    assert audit_table(protocol).header[1:] == [
        "Method",
        "Higher in",
        "Lower in",
        "ROC-AUC",
        "Accuracy",
    ]
    assert audit_finding(layout).verdict == "AggMap cannot be told apart from a random layout."


def test_a_panel_puts_each_image_in_its_place():
    images = np.random.default_rng(0).random((2, 3, 4, 4))
    (axes,) = plot_panel(ImagePanel(list("abc"), {"top": images[0], "low": images[1]})).axes
    drawn = axes.images[5]
    assert np.array_equal(drawn.get_array(), images[1, 2])
    assert np.reshape(drawn.get_extent(), (2, 2)).mean(axis=1) == pytest.approx([2, 1])


def test_experiments_without_methods_show_their_analyses_and_a_map_is_drawn_once(project):
    panel = ImagePanel([r"<b>$\x$", "2"], {"Original": np.ones((2, 4, 4))})
    likeness = {"ssim": 0.25, "distance_correlation": 0.4}
    restored = [
        measure_rows({"n_images": 600} | likeness, fraction=0.1),
        measure_rows({"n_images": 6000, "ssim": 0.85, "distance_correlation": 0.97}, fraction=1),
        measure_rows(likeness | {"graph_loss": 9.0, "graph_correlation": 0.7}, umap_epochs=10),
        measure_rows(likeness | {"graph_loss": 11.0, "graph_correlation": 0.1}, umap_epochs=2),
    ]
    saliency = [
        measure_rows({"correlation": r, "ssim": 0.3}, explainer=name, noise_sd=0)
        for name, r in {"simply": 0.7, "simply_unthresholded": 0.4, "shapley": 0.5}.items()
    ]
    project.findings = {
        "restructuring": Findings(pd.concat(restored), panel),
        "explainers": Findings(pd.concat(saliency), panel),
    }
    project.dataset(published=PUBLISHED).on_map("aggmapnet", "umap", params=SPECTRAL).skilled(
        {"A": 3}
    )
    project.config["cv"]["outer"] = 2
    project.config["datasets"]["pixels"] = {"sklearn": "digits", "label": "label"}
    images = {"datasets": ["pixels"], "methods": []}
    project.config["experiments"] = [
        images | {"name": "Ours", "studies": ["restructuring"]},
        images | {"name": "local", "studies": ["explainers"]},
        {"name": "ours", "datasets": ["d"], "methods": ["A"], "protocol": "published"},
    ]
    results = project.finish()
    grid = plot_restoration(results.tables["restructuring"]).axes
    assert grid[0].lines[0].get_xydata().tolist() == [[600, 0.25], [6000, 0.85]]
    assert grid[2].lines[0].get_xydata().tolist() == [[2, 11], [10, 9]]

    write_report(results.folder)
    page = (results.folder / "report.html").read_text("utf-8")
    page = html.unescape(re.sub(r"<style>.*?</style>|<[^>]+>", "", page, flags=re.DOTALL))
    for text in (page, (results.folder / "tables.md").read_text("utf-8")):
        assert "A map of 6,000 images gives back the pictures with an SSIM of 0.850" in text
        assert "at 0.700 for Simply and 0.500 for Shapley" in text
        assert "Published protocol in ours." in text
        assert "The map of pixels is the one drawn under Ours." in text
        assert text.index("No claim of the paper was measured") < text.index("A, the only method")
        assert not re.search(r"\bnan\b|pictures only", text)
    rows = re.sub(" +", " ", text)
    assert "| Fraction | Images | SSIM | Distance correlation |" in rows
    assert "| 1.000 | 6,000 | 0.850 | 0.970 |" in rows
    assert "| 2 | 0.250 | 0.400 | 11 | 0.100 |" in rows
    assert "| shapley | 0 | 0.500 | 0.300 |" in rows
    assert experiment_findings(results.experiments[0])[0].verdict.startswith("A map of 6,000")
    stems = {file.stem for file in (results.folder / "figures").glob("*.svg")}
    assert {"Ours-restructuring", "Ours-restoration", "local-explainers", "ours-roc"} < stems
    assert [stem for stem in stems if stem.endswith("grid")] == ["Ours-grid"]


def test_studies_of_a_table_draw_their_conclusions():
    timed = {"correlation": 0.86, "n_features": 30, "simply_seconds": 1, "shapley_seconds": 90}
    assert "correlate at 0.860" in Explainers().conclude(measure_rows(timed, "global")).verdict
    known = {"neighbour_agreement": 0.6, "neighbour_agreement_by_chance": 0.25}
    rows = measure_rows(known | {"channel_mutual_information": 0.3}, "phase")
    verdict = Annotation().conclude(rows).verdict
    assert verdict == "60% of neighbouring features share their phase, against 25% by chance."
