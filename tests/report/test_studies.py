"""Studies of other kinds than the built-in ones, from the config to the page."""

import pickle
import subprocess
import sys

import pytest

from aggmap.errors import InputError
from aggmap.report.outline import write_report
from aggmap.studies import make_study

OWN = """
import pandas as pd
from aggmap.spec.provenance import StudyRecord
from aggmap.studies.base import FoldStudy, Study

class Skill(Study):
    skills: list[int] = [0, 9]
    words = StudyRecord(title="By skill", column="skill", compares_levels=True)

    def levels(self, setup):
        return [(skill, setup.cell("A", params={"skill": skill})) for skill in self.skills]

class Sizes(FoldStudy):
    words = StudyRecord(title="Sizes of folds")

    def measure_fold(self, fold):
        return pd.DataFrame({"n_train": [len(fold.train)]})
"""


@pytest.fixture
def own(tmp_path):
    (tmp_path / "own.py").write_text(OWN)
    return tmp_path / "own.py"


def page(results):
    write_report(results.folder)
    return (results.folder / "report.html").read_text()


def test_own_studies_train_levels_or_fill_a_table_of_their_own(project, own):
    project.dataset().skilled({"A": 9})
    project.config["studies"] = {
        name: {"study": f"{own}:{name.title()}"} for name in ("skill", "sizes")
    }
    results = project.finish(studies=["skill", "sizes"])
    assert len(project.plan.cells) == 2  # the comparison is the second level
    by_skill = results.tables["skill"].query("metric == 'roc_auc'").set_index("skill")["mean"]
    assert by_skill[9] > 0.9 > 0.7 > by_skill[0]
    assert list(results.tables["sizes"]["n_train"]) == [80] * 5
    text = page(results)
    assert "By skill" in text and "Sizes of folds" in text


def test_a_study_of_one_method_runs_without_a_comparison(project):
    project.dataset().on_map()
    project.config["studies"] = {"channels": {"method": "net", "counts": [1, 2]}}
    results = project.finish(methods=[], studies=["channels"])
    assert set(results.tables["channels"]["n_channels"]) == {1, 2}
    text = page(results)
    assert "2-channel maps" in text and "pictures only" not in text


def test_a_job_can_unpickle_an_own_study(own):
    study = make_study("mine", {"study": f"{own}:Skill", "skills": [3]})
    code = "import pickle, sys; it = pickle.load(sys.stdin.buffer); print(it.name, it.skills)"
    printed = subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(study))
    assert printed.split() == [b"mine", b"[3]"]


@pytest.mark.parametrize(
    ("name", "entry", "message"),
    [
        ("nosie", {}, "at studies: unknown key 'nosie'. Did you mean 'noise'"),
        ("noise", {"sd": [0, "1e-1", -1]}, "at studies.noise.sd.2: -1 is less than the minimum"),
        ("noise", {"sd": [1, 1]}, "non-unique"),
        ("prefit", {"samples": ["trian"]}, "Did you mean 'train'"),
        ("mine", {"study": "gone.py:Skill"}, "no file 'gone.py'"),
        ("mine", {"study": "{}:Skil"}, "Did you mean 'Skill'"),
        ("mine", {"study": "{}:StudyRecord"}, "must derive from"),
        ("mine", {"study": "{}:Skill", "skils": [1]}, "at studies.mine: unknown key 'skils'"),
        ("summary", {"study": "{}:Skill"}, "no built-in study or table has"),
    ],
)
def test_a_faulty_study_is_refused_with_the_remedy(own, name, entry, message):
    if "study" in entry:
        entry = entry | {"study": entry["study"].format(own)}
    with pytest.raises(InputError, match=message):
        make_study(name, entry)
