import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits

from aggmap import AggMap
from aggmap.maps.rivals import OrderedLayout, RandomLayout
from aggmap.studies.findings import ImagePanel
from aggmap.studies.measures.annotation import agreement
from aggmap.studies.measures.explainers import likeness
from aggmap.studies.measures.restructuring import graph_fit, originals, restoration

DIGITS = load_digits(as_frame=True).data[:300]
PIXELS = DIGITS.columns.to_numpy(object).reshape(8, 8)


def test_originals_undo_any_order_of_the_columns():
    shuffled = DIGITS.sample(frac=1, axis=1, random_state=0)
    np.testing.assert_array_equal(originals(shuffled, (8, 8)), load_digits().images[:300])


@pytest.mark.parametrize("turned", [PIXELS, PIXELS.T, np.rot90(PIXELS), PIXELS[::-1]])
def test_a_turned_or_flipped_and_padded_image_counts_as_restored(turned):
    layout = OrderedLayout(order=list(turned.ravel()), scaling=None, shape=(11, 10)).fit(DIGITS)
    assert restoration(layout, DIGITS[:10], (8, 8)) == pytest.approx(
        {"ssim": 1, "distance_correlation": 1}, abs=1e-5
    )


def test_a_random_layout_restores_nothing():
    layout = RandomLayout(scaling=None, random_state=0).fit(DIGITS)
    assert max(restoration(layout, DIGITS[:10], (8, 8)).values()) < 0.2


def test_the_embedding_fits_umaps_graph_better_than_a_random_one():
    table = DIGITS.loc[:, DIGITS.var() > 0]
    distances = (1 - table.corr()).clip(0)
    layout = AggMap(random_state=0).fit(table)
    fitted = graph_fit(layout, distances)
    layout.positions_.index = np.random.default_rng(0).permutation(layout.positions_.index)
    shuffled = graph_fit(layout, distances)
    assert fitted["graph_loss"] < shuffled["graph_loss"]
    assert fitted["graph_correlation"] > 0.5 > 0.1 > shuffled["graph_correlation"]


def test_agreement_on_a_grid_split_down_the_middle():
    rows, columns = np.divmod(np.arange(16), 4)
    positions = pd.DataFrame({"row": rows, "column": columns, "channel": columns // 2})
    assert agreement(positions, np.where(columns < 2, "G1", "S")) == pytest.approx(
        {
            "channel_mutual_information": 1,
            "channel_rand_index": 1,
            "channel_purity": 1,
            "neighbour_agreement": 20 / 24,
            "neighbour_agreement_by_chance": 7 / 15,
        }
    )


def test_likeness_ignores_each_images_scale():
    images = load_digits().images[:4]
    assert likeness(7 * images, images) == pytest.approx({"correlation": 1, "ssim": 1})
    assert likeness(images[::-1], images)["correlation"] < 0.7


def test_a_panel_keeps_the_order_of_many_rows(tmp_path):
    panel = ImagePanel(["a"], {f"row {i}": np.full((1, 2, 2), i) for i in range(12)})
    panel.save(tmp_path / "panel")
    np.testing.assert_equal(vars(ImagePanel.load(tmp_path / "panel")), vars(panel))
