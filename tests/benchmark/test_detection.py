from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from aggmap.benchmark.evaluate import train
from aggmap.benchmark.final import FinalModel
from aggmap.benchmark.map_fitting import mapped_rows, save_map
from aggmap.benchmark.mapping import fold_geometry, layout_maker
from aggmap.benchmark.preprocessing import apply_steps, detection_steps, fit_steps
from aggmap.benchmark.splits import make_splits
from aggmap.datasets.record import Dataset
from aggmap.datasets.transforms import apply_transform
from aggmap.errors import InputError
from aggmap.explain.adapters import ModelAdapter
from aggmap.explain.dispatch import adapter_for
from aggmap.maps.layout import Layout
from aggmap.plan.catalogue import Catalogue
from aggmap.spec.cell import Cell, Splitting, Task
from aggmap.spec.dataset import DatasetSpec

HALF_MINIMUM = DatasetSpec(missing=0, transform="log10", impute="half_minimum", min_detected=0.5)
PLAIN = HALF_MINIMUM.replace(impute="median")
TASK = Task("toy", "strict", HALF_MINIMUM, Splitting(outer=3, inner=2))


@pytest.fixture
def raw():
    """Intensities, of which each further feature has more zeros."""
    rng = np.random.default_rng(0)
    values = rng.lognormal(5, 1, (36, 12)) * (rng.random((36, 12)) > np.linspace(0.1, 0.9, 12))
    return pd.DataFrame(values, [f"s{i}" for i in range(36)], list("abcdefghijkl"), dtype="f4")


@pytest.fixture
def logged(raw):
    table = apply_transform(raw.mask(raw == 0), HALF_MINIMUM.transform)
    return Dataset(table, np.array(["a", "b"] * 18), ("a", "b"))


def expected(raw, training):
    seen = raw.iloc[training]
    kept = seen.loc[:, (seen > 0).mean() >= 0.5]
    return np.log10(raw[kept.columns].mask(raw == 0).fillna(kept[kept > 0].min() / 2))


@pytest.mark.parametrize("transform", [[], "log2p1", "log10", {"name": "log10", "pseudocount": 3}])
@pytest.mark.parametrize(("impute", "share"), [("half_minimum", 0.5), ("minimum", 1)])
def test_imputing_after_the_log_equals_imputing_before_it(raw, transform, impute, share):
    entry, gaps = DatasetSpec(transform=transform, impute=impute), raw.mask(raw == 0)
    table, steps = apply_transform(gaps, entry.transform), detection_steps(entry.detection)
    fit_steps(steps, table[:30], None)
    wanted = apply_transform(gaps.fillna(share * gaps[:30].min()), entry.transform)
    np.testing.assert_allclose(apply_steps(steps, table), wanted, rtol=1e-5)


@pytest.mark.parametrize(
    "transform",
    [[], ["cpm", "log2p1"], *({"name": it, "pseudocount": 0.3} for it in ("log10", "clr"))],
)
def test_zeros_count_as_undetected_under_any_transform(raw, transform):
    entry = DatasetSpec(transform=transform, min_detected=0.5)
    table = apply_transform(raw, entry.transform)
    _, names = fit_steps(detection_steps(entry.detection), table, None)
    assert list(names) == list(raw.columns[(raw > 0).mean() >= 0.5])


def test_what_has_no_half_or_no_log_is_refused(raw):
    with pytest.raises(InputError, match="`impute: minimum`"):
        fit_steps(detection_steps(DatasetSpec(impute="half_minimum").detection), raw - 1, None)
    with pytest.raises(InputError, match="Lower `min_detected`"):
        fit_steps(detection_steps(DatasetSpec(min_detected=1).detection), raw, None)
    with pytest.raises(InputError, match="half_minimum"):
        DatasetSpec.parse({"impute": "zero", "transform": "log10"})


def test_a_fold_learns_from_its_training_rows_and_a_final_model_repeats_it(
    root, raw, logged, tmp_path
):
    fold = make_splits(logged, TASK).outer[0]
    cell = Cell(TASK, "lgr", Catalogue(root / "workflow", {}).method("lgr", TASK))
    trained = train(cell, logged, fold)
    model, wanted = trained.model, expected(raw, fold.train)
    np.testing.assert_allclose(model[:2].transform(logged.table), wanted, rtol=1e-5)
    done = [(step.kind, step.variant) for step in trained.record.steps]
    assert done == [("detect", "50%"), ("impute", "half_minimum"), ("scale", "standard")]
    assert type(adapter_for(model, logged.table)) is not ModelAdapter

    FinalModel(model, list(raw), ["a", "b"], "log10", {}, missing_codes=[0]).save(tmp_path / "m")
    final = FinalModel.load(tmp_path / "m", allow_pickle=True)
    np.testing.assert_allclose(final.predict_proba(raw), model[2:].predict_proba(wanted), atol=1e-5)


def test_a_map_takes_the_same_steps_also_once_saved(root, raw, logged, tmp_path):
    fold = make_splits(logged, TASK).outer[0]
    method = Catalogue(root / "workflow", {}).method("aggmapnet", TASK, {"layout": "random"})
    cell = Cell(TASK, "aggmapnet", method)
    assert cell.map_fit.key != replace(cell.map_fit, task=replace(TASK, entry=PLAIN)).key
    save_map(cell.map_fit, mapped_rows(cell.map_fit, logged, fold), fold, tmp_path)
    make = layout_maker(method, fold_geometry(cell, fold, [tmp_path]), logged, False)
    make({"scaling": "minmax"}).fit(logged.table.iloc[fold.train]).save(tmp_path / "map")
    wanted = expected(raw, fold.train)
    seen = wanted.iloc[fold.train]
    scaled = (wanted - seen.min()) / (seen.max() - seen.min())
    np.testing.assert_allclose(Layout.load(tmp_path / "map").scale(logged.table), scaled, atol=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["aggmapnet", "aggmapnet_plus"])
def test_a_saved_network_fills_new_samples_zeros_as_it_learnt(root, raw, logged, tmp_path, name):
    fold = make_splits(logged, TASK).outer[0]
    changes = {"layout": "random", "params": {"epochs": 2}}
    cell = Cell(TASK, name, Catalogue(root / "workflow", {}).method(name, TASK, changes))
    save_map(cell.map_fit, mapped_rows(cell.map_fit, logged, fold), fold, tmp_path)
    trained = train(cell, logged, fold, fold_geometry(cell, fold, [tmp_path]))
    assert [step.variant for step in trained.record.steps[:3]] == ["50%", "", "half_minimum"]
    final = FinalModel(trained.model, list(raw), ["a", "b"], "log10", {}, missing_codes=[0])
    final.save(tmp_path / "model")
    np.testing.assert_allclose(
        FinalModel.load(tmp_path / "model").predict_proba(raw),
        trained.model.predict_proba(expected(raw, fold.train)),
        atol=2e-4,  # the square root of a scaled value magnifies its rounding near 0
    )
