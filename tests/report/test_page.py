import html
import json
import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from aggmap.report import blocks
from aggmap.report.markdown import write_markdown
from aggmap.report.page import write_report

# Markup in HTML, Markdown and matplotlib, and a way out of a folder.
ODD = r"_<b>$\x$|*../"
FEATURES = [f"{ODD}{n}" for n in range(6)]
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


def build(run):
    tables, provenance = run.write()
    page = run.folder / "report.html"
    write_report(run.folder, tables, provenance, page, run.folder / "figures")
    write_markdown(tables, provenance, run.folder / "tables.md")
    return page.read_text(encoding="utf-8")


def words(page):
    return html.unescape(re.sub(r"<style>.*?</style>|<[^>]+>", "", page, flags=re.DOTALL))


def figures(run):
    return {file.stem for file in (run.folder / "figures").glob("*.svg")}


@pytest.fixture(scope="module")
def full(shared_run):
    """A run with every part, in which every name that a user chooses is odd."""
    run = shared_run.experiment(cut_down=f"2 epochs {ODD}")
    skills, classes = {f"{ODD}net": 3, "forest": 0}, (f"{ODD}well", f"{ODD}ill")
    run.dataset(ODD, skills, classes, studies=STUDIES, notes=[f"Dropped {ODD}."], credit=ODD)
    run.mapped(FEATURES).explained(f"{ODD}net", FEATURES).explained("forest", FEATURES, False)
    run.add("new_samples", run.tables["predictions"][0][:3].assign(sample=FEATURES[:3]))
    about = {"dataset": ODD, "method": "forest"}
    run.provenance["final_models"] = [about | {"path": "models/forest.model"}]
    run.provenance["unavailable"] = [about | {"experiment": "main", "what": "noise", "why": ODD}]
    run.provenance.update(name=ODD, config={"name": ODD})
    build(run)
    return run


@pytest.fixture(scope="module")
def page(full):
    return (full.folder / "report.html").read_text(encoding="utf-8")


def test_the_page_opens_with_its_caveat_and_answer(page):
    text = words(page[page.index("<main>") :])
    landmarks = ["Cut-down budgets", f"{ODD}net leads", "Comparison of methods", "Provenance"]
    places = [text.index(landmark) for landmark in landmarks]
    assert places == sorted(places)
    for phrase in ("is at chance", "no test score", "models/forest.model", "Not available"):
        assert phrase in text
    assert not re.search(r"\bnan\b|None|Published protocol|partial", text)


def test_every_figure_is_saved_under_a_plain_name_in_both_formats(full):
    assert figures(full) == {
        *("comparison", "roc", "confusion", "cost", *STUDIES, "top_features", "saliency"),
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
    assert f"Dropped {ODD}." in words(page)
    for name in ("comparison", "roc", "cost", "noise", "confusion"):
        drawn = ElementTree.parse(full.folder / "figures" / f"{name}.svg").getroot().itertext()
        assert any(text.startswith(f"{ODD}net") for text in drawn), name


def test_markdown_has_the_scores_with_names_as_text(full):
    markdown = (full.folder / "tables.md").read_text(encoding="utf-8")
    mean, low, high = full.tables["summary"][0].iloc[0][["mean", "ci_low", "ci_high"]]
    row = next(line for line in markdown.splitlines() if line.startswith(r"| \_"))
    name, score = (cell.strip() for cell in re.split(r"(?<!\\)\|", row)[1:3])
    assert name == r"\_\<b\>\$\\x\$\|\*../net"
    assert score == f"{mean:.3f} ({low:.3f}\N{EN DASH}{high:.3f})"
    assert "**Cut-down budgets.**" in markdown
    assert ODD not in markdown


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


def test_a_partial_report_names_what_is_missing_and_ignores_stale_tables(run):
    run.dataset("d", {"A": 3}, studies=["noise"]).write()
    run.tables.clear()
    gap = {"experiment": "main", "dataset": "d", "method": "A"}
    run.provenance["missing"] = [gap | {"what": "comparison"}, gap | {"what": "noise"}]
    text = words(build(run))
    assert text.index("This report is partial") < text.index("dAcomparison, noise")
    assert "No results yet" in text
    assert not figures(run)
    assert "Partial report" in (run.folder / "tables.md").read_text(encoding="utf-8")


def test_several_experiments_get_their_own_labels_and_files(run):
    run.experiment("Ours").dataset("d", {"A": 3})
    run.experiment("ours", "published").dataset("../d", {"A": 3}).dataset("cycle", {})
    text = words(build(run))
    assert "Published protocol in ours." in text
    assert "cycle (100 samples, 30 features, 2 classes) were arranged into maps" in text
    assert {"Ours-comparison", "ours-comparison-2", "Ours-roc", "ours-roc-_d"} < figures(run)


def test_maps_that_would_swell_the_page_stay_in_the_folder(run, monkeypatch):
    monkeypatch.setattr(blocks, "_ROOM_FOR_MAPS", 100)
    page = build(run.dataset("cycle", {}).mapped(list("abcd")))
    assert "<img" not in page
    assert "only in figures/grid.svg" in page
    assert "grid" in figures(run)


@pytest.mark.slow
def test_many_datasets_with_many_classes_get_an_overview_and_ranks(run):
    skills = {"A": 4, "B": 2, "C": 0}
    run.dataset("tumours", skills, [f"type {n}" for n in range(33)], n=330, studies=["noise"])
    for name in "123456":
        run.dataset(name, skills, studies=["noise"])
    text = words(build(run))
    assert "A ranks first, but cannot be told apart from B." in text
    assert "Over these datasets: the mean lead of A in ROC-AUC" in text
    assert {"ranks", "comparison", "comparison-tumours", "confusion-tumours"} < figures(run)
