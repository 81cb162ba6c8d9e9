"""The authors' aggmap 1.2.1 on COV-D, for crossed.py: through its public interface, in Python 3.8.

usage: crossed_original.py map|network SOURCE.npz TARGET.npy
"""

import sys

import numpy as np
import pandas as pd

from aggmap import AggMap, AggMapNet


def make_images(given):
    """The images of all samples, from a map of all samples with the package's defaults."""
    table = pd.DataFrame(given["values"].astype(float), columns=given["features"])
    layout = AggMap(table, n_cpus=1).fit(random_state=int(given["seed"]), verbose=0)
    return layout.batch_transform(table.to_numpy(), scale_method="standard", n_jobs=1)


def train_and_predict(given):
    """For each fold, the probabilities of all samples after training as the paper did."""
    images, targets = given["images"], np.eye(2)[given["codes"]]
    probabilities = []
    for tested in given["tested"]:
        model = AggMapNet.MultiClassEstimator(
            50, conv1_kernel_size=11, batch_size=4, random_state=int(given["seed"]), gpuid=-1
        )
        model.fit(images[~tested], targets[~tested])
        probabilities.append(model.predict_proba(images))
    return probabilities


if __name__ == "__main__":
    work, source, target = sys.argv[1:]
    with np.load(source) as given:
        np.save(target, {"map": make_images, "network": train_and_predict}[work](given))
