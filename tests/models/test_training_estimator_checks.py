import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from aggmap import AggMapNetClassifier, AggMapNetPlusClassifier, AggMapNetRegressor
from aggmap.maps.rivals import OrderedLayout
from aggmap.models.yu import YuMLPClassifier

# The checks use many shapes, and each is traced anew: so the networks are tiny.
TINY = {"kernel_size": 3, "n_blocks": 0, "dense": (), "epochs": 15, "learning_rate": 0.03}


@pytest.mark.slow
@parametrize_with_checks(
    [
        AggMapNetClassifier(OrderedLayout(n_channels=10), **TINY),
        AggMapNetRegressor(OrderedLayout(n_channels=10), **TINY),
        # Its networks cannot be made tiny. They read the same checked rows as this path.
        AggMapNetPlusClassifier(OrderedLayout(), scalings=("clipped",), paths="linear"),
        YuMLPClassifier(epochs=15),
    ],
)
def test_scikit_learn_conventions_without_exception(estimator, check):
    check(estimator)
