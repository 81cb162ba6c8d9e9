import io
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib import rc_context
from matplotlib.colors import to_hex

from aggmap.errors import InputError
from aggmap.maps.rivals import OrderedLayout, RandomLayout
from aggmap.report import map_figures as figures
from aggmap.report.grid_svg import CHANNEL_COLOURS, EMPTY, grid_svg

AWKWARD = ["$x$", "<b>", "[M+H]+", r"$\no{$", "_a&b"]


def texts(figure):
    svg = io.StringIO()
    with rc_context({"svg.fonttype": "none"}):
        figure.savefig(svg, format="svg")
    return {node.text for node in ElementTree.fromstring(svg.getvalue()).findall(".//{*}text")}


def painted(axes, layout):
    return axes.images[0].get_array()[layout.positions_["row"], layout.positions_["column"]]


@pytest.fixture
def awkward(table):
    return table.iloc[:5, :5].set_axis(AWKWARD, axis=1).set_axis(AWKWARD)


def test_names_of_features_groups_and_samples_stay_text(awkward):
    plain = OrderedLayout().fit(awkward)
    grouped = OrderedLayout(feature_groups=AWKWARD).fit(awkward)
    importance = pd.Series(range(1, 6), AWKWARD)
    biomarkers = pd.DataFrame({"feature": AWKWARD, "importance": 1.0, "importance_sd": np.nan})
    for figure in (
        figures.plot_dendrogram(plain),
        figures.plot_embedding(grouped),
        figures.plot_grid(plain),
        figures.plot_feature_maps(plain, awkward),
        figures.plot_saliency(plain, importance),
        figures.plot_saliency(OrderedLayout(shape=(20, 20)).fit(awkward), importance),
        figures.plot_top_features(biomarkers.assign(stable=False, direction="lower")),
    ):
        assert texts(figure) >= set(AWKWARD)


@pytest.mark.parametrize(("n_samples", "n_features"), [(9, 1), (1, 3), (9, 144)])
@pytest.mark.filterwarnings("error")
def test_every_channel_is_named_in_maps_of_any_size(lattice, n_samples, n_features):
    table = lattice.iloc[:n_samples, :n_features]
    layout = RandomLayout(41, random_state=0).fit(table)
    names = {str(channel) for channel in range(41)} if n_features > 41 else {"channel 0"}
    for plot in (figures.plot_dendrogram, figures.plot_embedding, figures.plot_grid):
        assert texts(plot(layout)) >= names
    assert "Scaled value" in texts(figures.plot_feature_maps(layout, table[:1]))
    assert "Importance" in texts(figures.plot_saliency(layout, 0 * table.mean()))


def test_cells_show_their_own_channel_value_and_importance(fitted, table):
    grid = painted(figures.plot_grid(fitted).axes[0], fitted)
    expected = [CHANNEL_COLOURS[channel].lower() for channel in fitted.positions_["channel"]]
    assert [to_hex(colour) for colour in grid] == expected

    sample = table.min().to_frame().T.assign(m1_3=table["m1_3"].max())
    panel = painted(figures.plot_feature_maps(fitted, sample).axes[0], fitted)
    assert list(fitted.features_[(panel < 1).any(axis=1)]) == ["m1_3"]

    saliency = figures.plot_saliency(fitted, pd.Series({"m3_9": 2.0, "m0_0": -2.0}))
    lowered, unknown, *_, raised = painted(saliency.axes[0], fitted)
    assert raised[0] > raised[2] and lowered[0] < lowered[2]
    assert to_hex(unknown) == EMPTY.lower()


def test_top_features_are_ranked_and_unstable_ones_hollow():
    rows = pd.DataFrame({"feature": [*"abc"], "importance": [1, 3, 2], "stable": [1, 1, 0]})
    axes = figures.plot_top_features(rows.assign(importance_sd=0.1, direction="higher"), 2).axes[0]
    assert [label.get_text() for label in axes.get_yticklabels()] == ["b", "c"]
    bars = [(bar.get_width(), to_hex(bar.get_facecolor()) == "#ffffff") for bar in axes.patches]
    assert bars == [(3, False), (2, True)]


def test_hovering_shows_the_feature_of_each_cell_as_text(awkward):
    layout = OrderedLayout(feature_groups=["<i>"] * 5).fit(awkward)
    svg = ElementTree.fromstring(grid_svg(layout, pd.Series({"<b>": 0.25})))
    assert {node.tag for node in svg.iter()} == {"svg", "path", "rect", "title"}
    titles = {(cell.get("y"), cell.get("x")): cell.findtext("title") for cell in svg.iter("rect")}
    assert len(titles) == 5
    assert titles["0", "1"] == "<b> (<i>, importance 0.25)"
    assert titles["2", "0"] == "_a&b (<i>)"


def test_importances_of_other_features_are_refused(fitted):
    with pytest.raises(InputError, match="indexed by names such as 'm0_0'"):
        grid_svg(fitted, pd.Series(np.ones(40)))
