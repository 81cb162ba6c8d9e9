"""The examples in the docstrings. Those that fit a map or a network run with the slow tests."""

import doctest
from importlib import import_module
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[1] / "src"
COSTLY = ("maps.aggmap", "models.aggmapnet", "models.tac", "models.yu", "explain.shapley")


def modules_with_examples():
    for file in sorted(SOURCE.rglob("*.py")):
        if ">>>" in file.read_text("utf-8"):
            name = ".".join(file.relative_to(SOURCE).with_suffix("").parts)
            is_costly = name.removeprefix("aggmap.").startswith(COSTLY)
            yield pytest.param(name, marks=[pytest.mark.slow] if is_costly else [])


@pytest.mark.parametrize("name", list(modules_with_examples()))
def test_the_examples_give_what_they_show(name):
    assert doctest.testmod(import_module(name)).failed == 0
