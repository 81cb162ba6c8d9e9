import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from aggmap import AggMapNetClassifier, AggMapNetRegressor
from aggmap.maps.rivals import OrderedLayout
from aggmap.models.yu import YuMLPClassifier

# The checks use some twenty shapes, and each is traced anew: so the networks are tiny.
TINY = {"kernel_size": 3, "n_blocks": 0, "dense": (), "epochs": 15, "learning_rate": 0.03}

EXCEPTIONS = {}


@pytest.mark.slow
@parametrize_with_checks(
    [
        AggMapNetClassifier(OrderedLayout(n_channels=10), **TINY),
        AggMapNetRegressor(OrderedLayout(n_channels=10), **TINY),
        YuMLPClassifier(epochs=15),
    ],
    expected_failed_checks=lambda estimator: EXCEPTIONS,
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)
