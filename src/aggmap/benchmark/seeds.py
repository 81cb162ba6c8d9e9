"""Seeds that follow from the run's seed and a purpose, and from nothing else in the run."""

import hashlib


def derive_seed(seed: int, *purpose: object) -> int:
    """A seed below 2**31, the same in every process."""
    digest = hashlib.sha256("/".join(map(str, (seed, *purpose))).encode()).digest()
    return int.from_bytes(digest[:4], "big") >> 1
