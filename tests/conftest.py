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
    "LOKY_MAX_CPU_COUNT",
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


@pytest.fixture(scope="session")
def make_dataset():
    """A factory of small labelled tables whose first three features tell the classes apart."""
    import numpy as np
    import pandas as pd

    from aggmap.datasets.record import Dataset

    def make(n_samples=60, n_features=12, classes=("control", "case"), shift=2.0, seed=0, **more):
        codes = np.arange(n_samples) % len(classes)
        values = np.random.default_rng(seed).normal(size=(n_samples, n_features))
        values[:, :3] += shift * codes[:, None]
        samples = [f"{number:03}" for number in range(n_samples)]
        features = ["PC(16:0/18:1)", "[M+H]+", "1,5-AG", *(f"f{i}" for i in range(3, n_features))]
        table = pd.DataFrame(values.astype(np.float32), samples, features)
        return Dataset(table, np.array(classes)[codes], tuple(classes), **more)

    return make
