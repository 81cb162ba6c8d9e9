"""How many features a map can hold. Light enough to call before any work is scheduled."""

from aggmap.errors import InputError

MAX_FEATURES = 50_000  # Their float32 distances take 10 GB, which leaves room on a 24 GB machine.
MAX_FEATURES_TWO_MATRICES = 35_000  # For the steps that hold a second matrix of that size.


def check_feature_count(n_features: int, limit: int = MAX_FEATURES, what: str = "A map") -> None:
    """Refuse a number of features whose distances would exhaust the memory."""
    if n_features > limit:
        raise InputError(
            f"{what} can hold {limit:,} features, not {n_features:,}, whose distances alone would "
            f"take {4 * n_features**2 / 1e9:,.1f} GB. Set max_features to {limit:,} or fewer to "
            "keep the most variable ones."
        )
