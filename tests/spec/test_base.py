"""What a record accepts from YAML, and how it words a refusal."""

import pickle
import subprocess
import sys

import pytest
import yaml
from jsonschema import Draft202012Validator

from aggmap.errors import InputError
from aggmap.plan.schemas import MODELS, schema_text
from aggmap.spec.dataset import DatasetSpec


def parse(text):
    return DatasetSpec.parse(yaml.safe_load(text), "datasets.x")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("labl: y", "x: unknown key 'labl'. Did you mean 'label'?"),
        ("test: {colum: a, value: b}", "x.test: unknown key 'colum'. Did you mean 'column'?"),
        ("test: {column: a}", "x.test: the key 'value' is missing."),
        ("table: [a.csv, {sheet: b}]", "x.table.1: the key 'path' is missing."),
        ("table: 5", "x.table: expected text (quote it), found 5."),
        ("table: []", "x.table: [] is too short: give at least 1."),
        ("transform: log2", "x.transform: 'log2' is not allowed. Did you mean 'log2p1'?"),
        ("transform: {name: clr, pseudocount: -1}", "x.transform.pseudocount: -1 is less than"),
        ("max_features: 0", "x.max_features: 0 is less than the minimum of 1."),
        ("max_features: true", "x.max_features: expected a whole number, found True."),
        ("max_features: 2.5", "x.max_features: expected a whole number, found 2.5."),
        ("min_variance: small", "x.min_variance: expected a number, found 'small'."),
        ("extrapolate: 1", "x.extrapolate: expected true or false, found 1."),
        ("classes: a", "x.classes: expected a list such as [a, b] or a block of `key: value`"),
        ("classes: [a]", "x.classes: ['a'] is too short: give at least 2."),
        ("classes: {a: b, c: }", "x.classes.c: expected text (quote it) or a"),
        ("id: {a: b}", "x.id: expected text (quote it) or a"),
        ("geo: 10245x", "x.geo: '10245x' does not fit. Expected: a GEO series such as"),
        ("firehose: [ACC, ACC]", "x.firehose: ['ACC', 'ACC'] names a cohort twice."),
        ("{one_per_group: true, group: false}", "x: `one_per_group` needs a column under"),
        ("join_on: patient", "x: `join_on` needs a file under `labels`."),
        ("[a, b]", "x: expected a block of `key: value` lines, found ['a', 'b']."),
    ],
)
def test_a_refusal_names_the_place_and_the_fault(text, message):
    with pytest.raises(InputError) as error:
        parse(text)
    assert str(error.value).startswith(f"Config, at datasets.{message}")


def test_exponents_are_numbers_where_numbers_are_meant_and_else_text():
    entry = parse("""
        min_variance: 1e-3
        max_features: 1e3
        layout: {min_dist: 1e-2, metric: cosine}
        transform: {name: clip, bound: 1e1}
        classes: [1e3, 2]
        where: {dose: 1e-3}
    """)
    assert (entry.min_variance, entry.max_features, entry.transform[0].bound) == (0.001, 1000, 10)
    assert entry.layout == {"min_dist": 0.01, "metric": "cosine"}
    assert (entry.classes, entry.where) == (["1e3", 2], {"dose": ["1e-3"]})


@pytest.mark.parametrize(
    "text",
    [
        "{table: a.csv, label: 0, id: false, group: false, transform: log2p1, permute: 0}",
        "{table: [a.csv, {path: b.xlsx, sheet: 2}], id: [no, 0], classes: {b: [1, yes], a: x}}",
        "{transform: [cpm, {name: clr, pseudocount: 0.5}], min_variance: 0, published: {}}",
    ],
)
def test_an_entry_comes_back_as_it_was_written(text):
    entry = parse(text)
    assert entry.to_dict() == yaml.safe_load(text)
    assert pickle.loads(pickle.dumps(entry)) == entry == entry.replace()
    assert list(entry.replace().classes or ()) == list(entry.classes or ())


@pytest.mark.parametrize("name", MODELS)
def test_the_schema_files_are_current(root, name):
    stored = (root / "workflow/schemas" / name).read_text(encoding="utf-8")
    assert stored == schema_text(MODELS[name]), "run python -m aggmap.plan.schemas workflow/schemas"


def test_the_schema_takes_the_built_in_datasets_and_refuses_faults(root):
    schema = Draft202012Validator(yaml.safe_load(schema_text(DatasetSpec)))
    for file in (root / "workflow/resources/datasets").glob("*.yaml"):
        for entry in yaml.load(file.read_bytes(), yaml.CSafeLoader).values():
            schema.validate({key: value for key, value in entry.items() if value is not None})
    for wrong in ({"max_features": 0}, {"table": {"sheet": 1}}, {"transform": "log2"}, {"x": 1}):
        assert not schema.is_valid(wrong)


def test_the_schemas_take_the_ready_configs_and_the_built_in_methods(root):
    config, method = (
        Draft202012Validator(yaml.safe_load(schema_text(MODELS[f"{name}.schema.yaml"])))
        for name in ("config", "method")
    )
    for file in [*root.glob("config/*.yaml"), *root.glob("examples/*/config.yaml")]:
        config.validate(yaml.safe_load(file.read_bytes()))
    for file in root.glob("workflow/resources/methods/*.yaml"):
        for entry in yaml.load(file.read_bytes(), yaml.CSafeLoader).values():
            method.validate(entry)
    for wrong in ({"seed": -1}, {"studies": {"noise": {"sd": [-1]}}}, {"cv": {"outer": 1}}):
        assert not config.is_valid({"name": "x"} | wrong)


def test_the_records_import_nothing_heavy():
    code = "import sys, aggmap.plan.schemas; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
