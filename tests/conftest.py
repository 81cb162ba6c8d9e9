import os
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parents[1]

# The tests' models are tiny: further threads would only wait for each other.
for variable in (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "NUMBA_NUM_THREADS",
    "TF_NUM_INTRAOP_THREADS",
    "TF_NUM_INTEROP_THREADS",
):
    os.environ.setdefault(variable, "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def mirror():
    """The folder of real data files. Tests that need it are skipped where there is none."""
    if "AGGMAP_MIRROR" not in os.environ:
        pytest.skip("needs the real data files: set AGGMAP_MIRROR")
    return Path(os.environ["AGGMAP_MIRROR"]).resolve()
