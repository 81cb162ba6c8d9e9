import numpy as np
import pytest
from sklearn.datasets import make_classification

from aggmap import AggMapNetClassifier, AggMapNetPlusClassifier
from aggmap.maps.rivals import RandomLayout

X, y = make_classification(40, 12, random_state=0)


@pytest.mark.parametrize("kind", [AggMapNetClassifier, AggMapNetPlusClassifier])
def test_input_gradients_are_the_slopes_of_the_log_odds(kind):
    model = kind(RandomLayout(), epochs=2, random_state=0).fit(X, y)
    layout, direction = model.layout_, np.array([[-1.0, 1.0]])

    def log_odds(rows):
        is_plus = kind is AggMapNetPlusClassifier
        p = model.predict_scaled(rows) if is_plus else model.predict_images(layout.to_images(rows))
        return np.log(p) @ direction[0]

    rows, steps = layout.scale(X[:5]), 1e-3 * np.eye(12, dtype=np.float32)
    slopes = [(log_odds(row + steps) - log_odds(row - steps)) / 2e-3 for row in rows]
    gradients = model.input_gradients(rows, direction)[:, 0]
    assert np.median(abs(gradients - slopes)) < 0.01 * np.median(abs(gradients))
    np.testing.assert_allclose(direction[0] @ model.input_gradients(rows), gradients, atol=1e-5)
