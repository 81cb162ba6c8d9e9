import numpy as np
import pandas as pd
import pytest

from aggmap import AggMap


@pytest.fixture(scope="session")
def modules():
    """Make a table of independent modules of correlated features, named ``m<module>_<index>``."""

    def make(n_modules=4, size=10, n_samples=60, noise=0.3):
        rng = np.random.default_rng(0)
        values = np.repeat(rng.normal(size=(n_samples, n_modules)), size, axis=1)
        names = [f"m{module}_{i}" for module in range(n_modules) for i in range(size)]
        return pd.DataFrame(values + rng.normal(0, noise, values.shape), columns=names)

    return make


@pytest.fixture
def table(modules):
    return modules()


@pytest.fixture(scope="session")
def fitted(modules):
    return AggMap(n_channels=4, random_state=0).fit(modules())


@pytest.fixture(scope="session")
def lattice():
    """The 144 pixels of smooth 12 x 12 images. Their correlation falls with distance, exactly."""
    cells = np.indices((12, 12)).reshape(2, -1).T
    covariance = np.exp(-np.linalg.norm(cells[:, None] - cells, axis=2) / 4)
    noise = np.random.default_rng(0).normal(size=(200, 144))
    white = np.linalg.qr(noise - noise.mean(axis=0))[0]
    return pd.DataFrame(white @ np.linalg.cholesky(covariance).T).add_prefix("p")
