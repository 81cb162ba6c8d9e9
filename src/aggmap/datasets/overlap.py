"""Which datasets hold the same samples or patients, and so are no separate pieces of evidence."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from aggmap.datasets.design import row_digests
from aggmap.datasets.record import Dataset

# Ids such as "S01" and "control_12" recur in studies that have nothing to do with each other.
COMMONPLACE_ID = re.compile(r".{0,8}|[A-Za-z]*[ _.-]?\d{1,5}")
_LEAST_SHARE = 0.05  # of the smaller dataset
_ORDERED_SAMPLES, _LEAST_LEVELS = 50, 20  # no two features put 20 values in one order by chance


@dataclass(frozen=True)
class Fingerprint:
    """The little that is needed to recognise a dataset's samples in another.

    Attributes
    ----------
    ids : frozenset of str
        Of the samples and their groups.
    rows : frozenset of str
        A digest of each sample's values.
    origins : frozenset
        The input files' checksums, and the order into which each feature puts the first samples.
        That order survives a logarithm, and a copy into a file with fewer features.
    """

    n_groups: int
    ids: frozenset[str]
    rows: frozenset[str]
    origins: frozenset[str | bytes]

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        table = dataset.table
        first = table.iloc[table.index.argsort()[:_ORDERED_SAMPLES]].to_numpy().T
        levels = 1 + (np.diff(np.sort(first)) > 0).sum(axis=1)
        orders = first[levels >= _LEAST_LEVELS].argsort(kind="stable").astype(np.uint8)
        checksums = dataset.checksums.values()
        return cls(
            n_groups=len(set(dataset.group_ids)),
            ids=frozenset([*table.index, *dataset.group_ids.tolist()]),
            rows=frozenset(row_digests(table)),
            origins=frozenset([*checksums, *(order.tobytes() for order in orders)]),
        )

    def overlaps(self, other: Self) -> bool:
        ids = self.ids & other.ids
        if self.origins.isdisjoint(other.origins):
            ids = frozenset(name for name in ids if not COMMONPLACE_ID.fullmatch(name))
        n_shared = max(len(ids), len(self.rows & other.rows))
        return n_shared >= _LEAST_SHARE * min(self.n_groups, other.n_groups)


def find_families(datasets: Mapping[str, Fingerprint]) -> dict[str, str]:
    """Each dataset's family, named after one member: all that share samples, also via a third."""
    families = DisjointSet(datasets)
    for first, second in combinations(datasets, 2):
        if datasets[first].overlaps(datasets[second]):
            families.merge(first, second)
    return {name: min(families.subset(name)) for name in datasets}
