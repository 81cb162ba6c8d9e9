import numpy as np
import pytest
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score

from aggmap import AggMapNetPlusClassifier
from aggmap.errors import InputError
from aggmap.maps.rivals import RandomLayout
from aggmap.models.augmented import Augmentation
from aggmap.models.linear_path import LinearPath, path_weights, tune_penalty


def plus(**settings):
    return AggMapNetPlusClassifier(RandomLayout(), **{"random_state": 0, "epochs": 3} | settings)


@pytest.fixture(scope="module")
def fitted(make_dataset):
    dataset = make_dataset(classes=("NA", "viral", "bacterial"))
    return plus().fit(dataset.table, dataset.labels), dataset.table


def test_the_networks_learn_what_no_line_can(make_dataset):
    train, test = (make_dataset(200, shift=0, seed=seed).table for seed in (0, 1))
    labels, truth = (table["f3"].abs() > 0.7 for table in (train, test))
    both, linear = (
        plus(epochs=100, paths=paths).fit(train, labels, inner_folds=np.arange(200) % 2)
        for paths in ("both", "linear")
    )
    assert roc_auc_score(truth, both.predict_proba(test)[:, 1]) > 0.7
    assert roc_auc_score(truth, linear.predict_proba(test)[:, 1]) < 0.6


def test_without_signal_it_is_unsure_and_its_inner_predictions_are_at_chance(make_dataset):
    train, test = make_dataset(60, shift=0), make_dataset(400, shift=0, seed=1)
    model = plus(epochs=100).fit(train.table, train.codes, inner_folds=np.arange(60) // 2 % 3)
    assert log_loss(test.codes, model.predict_proba(test.table)) < np.log(2) + 0.03
    assert roc_auc_score(train.codes, model.inner_proba_[:, 1]) < 0.65


def test_a_member_never_sees_the_labels_of_its_own_fold(make_dataset):
    dataset, folds = make_dataset(), np.arange(60) // 2 % 2
    flipped = np.where(folds == 0, 1 - dataset.codes, dataset.codes)
    before, after = (
        [member.weights["output/kernel"] for member in model.members_]
        for labels in (dataset.codes, flipped)
        for model in [plus(scalings=["clipped"]).fit(dataset.table, labels, inner_folds=folds)]
    )
    assert [np.array_equal(*pair) for pair in zip(before, after, strict=True)] == [True, False]


@pytest.mark.parametrize(("turn_maps", "n_maps"), [(True, 5), (False, 1)])
def test_each_member_has_its_own_map(make_dataset, turn_maps, n_maps):
    dataset = make_dataset(20, 36)
    model = plus(turn_maps=turn_maps).fit(dataset.table, dataset.codes)
    assert len({member.layout.geometry_.cells.tobytes() for member in model.members_}) == n_maps


@pytest.mark.parametrize(("power", "scaling"), [(1, "clipped"), (4, "root")])
def test_heavy_tails_get_the_root(power, scaling):
    rng = np.random.default_rng(0)
    values = rng.random((400, 4))
    labels = values.sum(axis=1) > 2
    assert plus(paths="linear").fit(values**power, labels).layout_.scaling == scaling


def test_a_wild_value_counts_as_the_highest_seen(fitted):
    model, table = fitted
    wild, highest = (table.assign(f3=value) for value in (1e30, table["f3"].max()))
    np.testing.assert_allclose(model.predict_proba(wild), model.predict_proba(highest), atol=1e-6)


def test_a_missing_value_counts_as_the_training_median(fitted):
    model, table = fitted
    name = table.columns[0]
    missing, typical = (table.assign(**{name: it}) for it in (np.nan, table[name].median()))
    np.testing.assert_allclose(model.predict_proba(missing), model.predict_proba(typical), 1e-5)


def test_a_rare_class_does_not_cut_the_folds(make_dataset):
    labels = [*"ab" * 14, "rare", "rare"]
    assert len(plus().fit(make_dataset(30).table, labels).members_) == 5


def test_a_saved_model_predicts_the_same_from_columns_in_any_order(fitted, tmp_path):
    model, table = fitted
    table = table.assign(f3=np.nan)
    model.save(tmp_path / "plus.model")
    loaded = AggMapNetPlusClassifier.load(tmp_path / "plus.model")
    shuffled = table[table.columns[::-1]]
    np.testing.assert_array_equal(loaded.predict_proba(shuffled), model.predict_proba(table))
    assert list(loaded.predict(table)) == list(model.predict(table))


@pytest.mark.parametrize(
    ("settings", "labels", "folds", "message"),
    [
        ({}, "aaabbbc", None, "two inner folds, unlike .*'c'"),
        ({}, "aaabbb", [0, 0, 0, 0, 1, 1], "two inner folds, unlike 'a'"),
        ({"paths": "network"}, "aaabbb", None, "paths must be one of"),
        ({"scalings": "root"}, "aaabbb", None, "scalings must be a list"),
        ({"swap_noise": 1}, "aaabbb", None, "swap_noise must be"),
    ],
)
def test_what_cannot_work_is_refused(settings, labels, folds, message):
    with pytest.raises(InputError, match=message):
        plus(**settings).fit(np.eye(len(labels)), list(labels), inner_folds=folds)


def test_mixup_blends_rows_and_classes_alike():
    rows = np.eye(4, dtype=np.float32)
    drawn, targets = Augmentation(True, 0).draw(rows, rows, 500, np.random.default_rng(0))
    np.testing.assert_allclose(drawn, targets)
    assert np.mean(drawn.max(axis=1) < 1) == pytest.approx(0.75, abs=0.05)


def test_swap_noise_keeps_each_value_in_its_column():
    rows = np.arange(50 * 40, dtype=np.float32).reshape(50, 40)
    drawn, targets = Augmentation(False, 0.2).draw(rows, np.eye(50), 500, np.random.default_rng(0))
    assert (drawn % 40 == np.arange(40)).all()
    assert np.mean(drawn != rows[targets.argmax(axis=1)]) == pytest.approx(0.2 * 0.98, abs=0.01)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_the_linear_path_is_scikit_learns_regression(n_classes):
    rng = np.random.default_rng(0)
    codes = np.arange(90) % n_classes
    rows = rng.normal(codes[:, None] + 3, size=(90, 5))
    expected = LogisticRegression(C=2 / rows.var(axis=0).sum(), tol=1e-8).fit(rows, codes)
    found = softmax(LinearPath.fit(rows, codes, 2)(rows), axis=1)
    np.testing.assert_allclose(found, expected.predict_proba(rows), atol=5e-3)


def test_noise_gets_a_stronger_penalty_than_signal(make_dataset):
    noise, signal = (
        tune_penalty(it.table.to_numpy(), it.codes, np.arange(60) // 2 % 3).inverse_penalty
        for it in (make_dataset(shift=0), make_dataset(shift=3))
    )
    assert noise <= 1 < 30 < signal


def test_path_weights_recover_the_true_sum():
    rng = np.random.default_rng(0)
    logits = rng.normal(size=(8000, 3, 2))
    codes = (logits @ [1.5, 0.2] + rng.gumbel(size=(8000, 3))).argmax(axis=1)
    np.testing.assert_allclose(path_weights(logits, codes), [1.5, 0.2], atol=0.07)
    assert path_weights(-logits, codes) == pytest.approx([0.05, 0.05])
