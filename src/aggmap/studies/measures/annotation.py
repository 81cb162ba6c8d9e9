"""Whether a map agrees with what is known of its features, such as the phase of a gene."""

import numpy as np
import pandas as pd
from scipy.spatial import KDTree
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

from aggmap.benchmark.mapping import whole_map
from aggmap.studies.findings import Findings, measure_rows
from aggmap.studies.work import Work


def compare_with_facts(work: Work) -> Findings:
    """One condition for each of the dataset's ``feature_facts``."""
    positions = whole_map(work.cell, work.dataset, work.maps).positions_
    rows = [
        measure_rows(agreement(positions, pd.Series(known)[positions.index].to_numpy()), name)
        for name, known in work.dataset.feature_facts.items()
    ]
    return Findings(pd.concat(rows))


def agreement(positions: pd.DataFrame, kinds: np.ndarray) -> dict[str, float]:
    """How far channels, and cells that share a side, hold features of one kind.

    The first two measures are 0 by chance and 1 at best.
    """
    pairs = KDTree(positions[["row", "column"]]).query_pairs(1, output_type="ndarray")
    counts = pd.Series(kinds).value_counts()
    commonest = pd.crosstab(positions["channel"].to_numpy(), kinds).max(axis=1)
    return {
        "channel_mutual_information": adjusted_mutual_info_score(kinds, positions["channel"]),
        "channel_rand_index": adjusted_rand_score(kinds, positions["channel"]),
        "channel_purity": commonest.sum() / len(kinds),
        "neighbour_agreement": np.mean(kinds[pairs[:, 0]] == kinds[pairs[:, 1]]),
        "neighbour_agreement_by_chance": counts @ (counts - 1) / (len(kinds) * (len(kinds) - 1)),
    }
