import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from aggmap.cli import main
from aggmap.plan.catalogue import Catalogue
from aggmap.plan.plan import Plan
from aggmap.plan.yaml_blocks import read_yaml


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_command_imports_no_library_of_substance():
    code = "import sys, aggmap.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "aggmap.cli" in loaded
    assert not {"numpy", "pandas", "snakemake", "yaml"}.intersection(loaded)


def test_run_passes_its_arguments_on_and_returns_snakemakes_status():
    main(["init"])
    command = [Path(sys.executable).with_name("aggmap"), "run", "check", "--cores", "1", "-n"]
    done = subprocess.run([*command, "--configfile", "study.yaml"], capture_output=True, text=True)
    assert done.returncode == 0
    assert "results/my_study/work/inputs.checked" in done.stdout
    assert "evaluate_folds" not in done.stdout
    assert subprocess.run([*command, "--config", "sede=1"], capture_output=True).returncode == 1


def test_the_starter_config_holds_with_its_examples_switched_on(root):
    main(["init"])
    text = re.sub(r"^# (?=datasets:|methods:|  )", "", Path("study.yaml").read_text(), flags=re.M)
    config = yaml.safe_load(text)
    config["run"] |= {"datasets": ["my_table"], "methods": ["extra_trees"]}
    for name in ("expression.csv", "clinical.csv", "new_samples.csv"):
        Path(name).touch()
    (cell,) = Plan(config, root / "workflow").runs[0].compared
    assert (cell.task.entry.group, cell.method.params["n_estimators"]) == ("patient", 500)


def test_init_overwrites_nothing(capsys):
    Path("study.yaml").write_text("mine")
    with pytest.raises(SystemExit, match="1"):
        main(["init"])
    assert "study.yaml: it exists already" in capsys.readouterr().err
    main(["init", "--slurm"])
    assert Path("study.yaml").read_text() == "mine"
    assert read_yaml(Path("profiles/slurm/profile.yaml"))["executor"] == "slurm"


def test_list_shows_all_that_a_config_can_name(capsys, root):
    main(["list"])
    printed = capsys.readouterr().out
    schema = read_yaml(root / "workflow/schemas/config.schema.yaml")
    studies = list(schema["properties"]["studies"]["properties"])
    ids = {line.split()[0] for line in printed.splitlines() if line}
    assert ids > {"cov_d", "tcga_sg", "aggmapnet", "deep_som", *studies}
    assert re.search(r"^wdbc +569 +30 ", printed, re.M)
    main(["list", "studies"])
    assert "aggmapnet" not in capsys.readouterr().out


def test_list_folds_large_families_and_unfolds_one_by_name(capsys, root):
    def listed(*name):
        main(["list", *name])
        return {line.split()[0] for line in capsys.readouterr().out.splitlines() if line}

    folded = listed()
    assert {id for id in folded if id.startswith(("yu_mlp", "yu_cnn"))} == {"yu_mlp", "yu_cnn"}
    assert "suite" in folded and "tx_alon_colon" not in folded
    catalogue = Catalogue(root / "workflow", {})
    unfolded = folded.union(*map(listed, [*catalogue.groups, "yu_mlp", "yu_cnn"]))
    assert unfolded >= {*catalogue.built_in["dataset"], *catalogue.built_in["method"]}
    with pytest.raises(SystemExit, match="2"):
        main(["list", "suit"])
    assert "Did you mean 'suite'?" in capsys.readouterr().err
