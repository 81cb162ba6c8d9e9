import numpy as np
import pandas as pd
import pytest

from aggmap.report.topics.predictions import reliability


@pytest.mark.parametrize("classes", ["ab", "abc"])
def test_true_probabilities_lie_on_the_diagonal_and_sharpened_ones_do_not(classes):
    rng = np.random.default_rng(0)
    true = rng.dirichlet(np.ones(len(classes)), 20_000)
    names = np.array(list(classes))
    labels = names[rng.multinomial(1, true).argmax(axis=1)]

    def largest_gap(stated):
        table = pd.DataFrame(stated, columns=names).add_prefix("p_").reset_index(names="sample")
        table = table.assign(label=labels, predicted=names[stated.argmax(axis=1)])
        return abs(np.subtract(*reliability(table, classes))).max()

    assert largest_gap(true) < 0.035
    assert largest_gap(true**3 / (true**3).sum(axis=1, keepdims=True)) > 0.15
