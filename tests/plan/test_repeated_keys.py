import pytest

from aggmap.errors import InputError
from aggmap.plan.repeated_keys import refuse_repeated_keys


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("datasets:\n  d:\n    drop: a\n    label: y\n    drop: b\n", "line 5.*'drop'.*line 3"),
        ("run: {}\n'run': {}\n", "line 2.*'run'"),
        ("experiments:\n- {name: a, name: b}\n", "'name'"),
        ('{\n\t"seed": 1,\n\t"seed": 2\n}', "'seed'"),
    ],
)
def test_a_repeated_key_is_refused_at_any_depth(tmp_path, text, message):
    (tmp_path / "study.yaml").write_text(text)
    with pytest.raises(InputError, match=rf"study\.yaml.*{message}"):
        refuse_repeated_keys(tmp_path / "study.yaml")


def test_our_own_files_pass_with_their_anchors_and_merges(root):
    files = [
        it for name in ("config", "workflow", "examples") for it in root.glob(f"{name}/**/*.yaml")
    ]
    assert any("<<:" in file.read_text(encoding="utf-8") for file in files)
    for file in files:
        refuse_repeated_keys(file)
