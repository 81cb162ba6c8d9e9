import html
import json
import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from aggmap.report import gallery
from aggmap.report.blocks import Picture, Section, Table
from aggmap.report.outline import outline, write_report
from aggmap.report.render import to_markdown
from aggmap.spec.provenance import StudyRecord

# Markup in HTML, Markdown and matplotlib, and a way out of a folder.
ODD = r"_<b>$\x$|*../"
FEATURES = [f"{ODD}{n}" for n in range(16)]
STUDIES = ["noise", "channels", "layouts", "prefit", "imbalance", "label_noise"]

# Runs in the browser. For each cell: its name if the pointer reaches it, and if the picture below
# has the cell's colour there.
PROBE = """<script>onload = () => {
  const cells = [...document.querySelectorAll('.hover rect')].map(cell => {
    cell.scrollIntoView({block: 'center'});
    const image = cell.closest('.picture').querySelector('img');
    const at = cell.getBoundingClientRect(), frame = image.getBoundingClientRect();
    const x = at.x + at.width * 0.1, y = at.y + at.height * 0.9;
    const canvas = new OffscreenCanvas(frame.width, frame.height).getContext('2d');
    canvas.drawImage(image, 0, 0, frame.width, frame.height);
    const pixel = canvas.getImageData(x - frame.x, y - frame.y, 1, 1).data;
    const fill = getComputedStyle(cell).fill.match(/\\d+/g);
    const aligned = fill.every((value, i) => Math.abs(value - pixel[i]) < 3);
    return [document.elementFromPoint(x, y).textContent, aligned];
  });
  document.body.textContent = JSON.stringify({
    cells,
    broken: [...document.images].filter(image => !image.naturalWidth).length,
    overflow: document.documentElement.scrollWidth > innerWidth,
  });
}</script>"""


def build(results):
    write_report(results.folder)
    return (results.folder / "report.html").read_text(encoding="utf-8")


def words(page):
    return html.unescape(re.sub(r"<style>.*?</style>|<[^>]+>", "", page, flags=re.DOTALL))


def figures(results):
    return {file.stem for file in (results.folder / "figures").glob("*.svg")}


def blocks_of(section):
    for block in section.blocks:
        yield from blocks_of(block) if isinstance(block, Section) else [block]


@pytest.fixture(scope="module")
def full(new_project):
    """A run with every study of scores, in which every name that a user chooses is odd."""
    project = new_project().dataset(
        classes=(f"{ODD}well", f"{ODD}ill"),
        edit=lambda table: table.set_axis([*FEATURES, "label"], axis="columns"),
        title=ODD,
        credit=ODD,
    )
    project.on_map(title=f"{ODD}net").skilled({"forest": 0})
    project.config["studies"] = {
        "noise": {"sd": [0, 0.2]},
        "channels": {"method": "net", "counts": [1, 5]},
        "layouts": {"method": "net", "layouts": ["given", "random"]},
        "prefit": {"method": "net", "samples": [10, "train"]},
        "imbalance": {"ratios": [1, 2.5]},
        "label_noise": {"shares": [0, 0.5]},
    }
    results = project.finish(
        studies=[*STUDIES, "explain"], cut_down=f"2 epochs {ODD}", cv={"outer": 3}
    )
    build(results)
    return results


@pytest.fixture(scope="module")
def page(full):
    return (full.folder / "report.html").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def markdown(full):
    return (full.folder / "tables.md").read_text(encoding="utf-8")


def test_the_page_opens_with_its_caveat_and_answer(page):
    text = words(page[page.index("<main>") :])
    landmarks = ["Cut-down budgets", f"{ODD}net reaches", "Comparison of methods", "Provenance"]
    places = [text.index(landmark) for landmark in landmarks]
    assert places == sorted(places)
    for phrase in ("is at chance", "a map of 10 samples", "Given order", "class ratio of 2.5 to 1"):
        assert phrase in text
    assert not re.search(r"\bnan\b|None|Published protocol|partial", text)


def test_every_figure_is_saved_under_a_plain_name_in_both_formats(full):
    assert figures(full) == {
        "components",
        *("comparison", "roc", "confusion", "cost", *STUDIES, "top_features", "saliency"),
        *("markers", "decision_curve"),
        *("calibration", "dendrogram", "embedding", "grid", "feature_maps"),
    }
    for name in figures(full):
        assert (full.folder / "figures" / f"{name}.pdf").read_bytes().startswith(b"%PDF")


def test_the_page_is_small_and_refers_to_nothing_outside(page):
    assert all(re.match("data:|#", it) for it in re.findall(r'(?:src|href)="([^"]*)', page))
    assert not re.search(r"<script|<link|url\(|@import", page)
    assert len(page) < 1_000_000


def test_names_stay_text_in_the_page_and_its_figures(full, page):
    assert "_<b>" not in page
    assert f"2 epochs {ODD}" in words(page)
    for name in ("comparison", "roc", "cost", "noise", "confusion"):
        drawn = ElementTree.parse(full.folder / "figures" / f"{name}.svg").getroot().itertext()
        assert any(text.startswith(f"{ODD}net") for text in drawn), name


def test_markdown_has_the_scores_with_names_as_text(full, markdown):
    mean, low, high = full.tables["summary"].iloc[0][["mean", "ci_low", "ci_high"]]
    row = next(line for line in markdown.splitlines() if line.startswith(r"| \_"))
    name, score = (cell.strip() for cell in re.split(r"(?<!\\)\|", row)[1:3])
    assert name == r"\_\<b\>\$\\x\$\|\*../net"
    assert score == f"{mean:.3f} ({low:.3f}\N{EN DASH}{high:.3f})"
    assert "**Cut-down budgets.**" in markdown
    assert ODD not in re.sub(r"(?m)^    .*", "", markdown)  # but for the config, which is code


def test_markdown_has_the_pages_headings_tables_and_figures_in_its_order(page, markdown):
    headings = [words(title) for title in re.findall(r"<(?:h\d|summary)>(.*?)</", page)]
    assert [re.sub(r"\\(.)", r"\1", it) for it in re.findall(r"(?m)^#+ (.*)", markdown)] == headings
    assert re.findall(r"\(figures/(.*?)\)", markdown) == re.findall(r"<code>(.*?)</code>", page)
    assert markdown.count("\n|:-") + markdown.count("There are none.") == page.count("<table>")


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
def test_in_a_browser_pictures_load_and_cells_answer_the_pointer(page, tmp_path):
    probed = tmp_path / "probed.html"
    allowed = page.replace("default-src 'none';", "default-src 'none'; script-src 'unsafe-inline';")
    probed.write_text(allowed + PROBE, encoding="utf-8")
    command = [
        *("chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run"),
        *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
        *(f"--user-data-dir={tmp_path / 'profile'}", "--window-size=600,900", "--dump-dom"),
        *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
        probed.as_uri(),
    ]
    shown = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    seen = json.loads(words(shown[shown.index("<body") :]))
    assert (seen["broken"], seen["overflow"]) == (0, False)
    assert [name.partition(" (")[0] for name, _ in seen["cells"]] == FEATURES * 2
    assert all(aligned for _, aligned in seen["cells"])


def test_a_partial_report_names_what_is_missing_and_ignores_stale_tables(project):
    project.dataset().skilled({"A": 3}).finish(studies=["noise"], cv={"outer": 2})
    next(project.folder.glob("results/*/work/cells")).rename(project.folder / "lost")
    results = project.collect()
    text = words(build(results))
    assert text.index("This report is partial") < text.index("dAcomparison, noise")
    assert "No results yet" in text
    assert figures(results) == {"components"}
    assert "report is partial" in (results.folder / "tables.md").read_text(encoding="utf-8")


def test_maps_that_would_swell_the_page_stay_in_the_folder(project, monkeypatch):
    monkeypatch.setattr(gallery, "_ROOM_FOR_MAPS", 100)
    results = project.dataset(pictures_only=True).on_map("aggmapnet").finish(methods=[])
    page = build(results)
    assert "<img" not in page
    assert "only in figures/grid.svg" in page
    assert "Mapped for pictures only; no method was scored." in page
    assert "d (100 samples, 16 features before any filter, 2 classes) were arranged" in page
    assert "grid" in figures(results)


def test_studies_that_the_report_has_never_heard_of_are_shown(results, monkeypatch):
    monkeypatch.setattr(gallery.Gallery, "add", lambda *given: Picture(given[4], "", "", 0, ""))
    tables, names = results.tables, {0: "age", 0.05: "genes", 0.1: "both"}
    tables["inputs"] = tables["noise"].assign(source=tables["noise"]["noise_sd"].map(names))
    tables["contrasts"] = tables["contrasts"].replace(
        {"noise": "inputs", "noise_sd=0.1": "source=both"}
    )
    tables["sizes"] = tables["summary"].iloc[:1, :5].assign(kind="ridge", n_weights=1234)
    results.provenance.studies.clear()
    results.provenance.studies.update(
        inputs=StudyRecord(
            title="Inputs", question="Why?", column="source", level_phrase="with {}"
        ),
        sizes=StudyRecord(title="Sizes"),
    )
    report = outline(results, gallery.Gallery(results.folder))
    sections = {section.title: list(blocks_of(section)) for section in report.sections}
    question, picture, finding, scores, leads = sections["Inputs"]
    assert (question.text, type(picture)) == ("Why?", Picture)
    assert re.fullmatch("With both, .* better than that for B.", finding.text)
    assert (scores.header, type(leads)) == (["Method", "age", "genes", "both"], Table)
    assert sections["Sizes"][-1].rows == [["A", "ridge", "1,234"]]
    assert "## Sizes" in to_markdown(report)


@pytest.mark.slow
def test_many_datasets_with_many_classes_get_an_overview_and_ranks(project):
    project.dataset("tumours", 330, [f"type {n}" for n in range(33)])
    for name in "defghi":
        project.dataset(name)
    project.config["studies"] = {"noise": {"sd": [0, 0.1]}}
    results = project.skilled({"A": 4, "B": 2, "C": 0}).finish(studies=["noise"], cv={"outer": 2})
    text = words(build(results))
    assert "A ranks first, but cannot be told apart from B." in text
    assert "Over these datasets: the mean lead of A in ROC-AUC" in text
    assert {"ranks", "comparison", "comparison-tumours", "confusion-tumours"} < figures(results)
