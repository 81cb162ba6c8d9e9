"""A logistic regression on a fold's covariates, alone or beside a method's predictions.

The method enters as one score for each class, so a few covariates do not drown in the penalty of
thousands of features. The training samples' scores come from inner folds that did not train on
them, which Tibshirani and Efron (2002) call pre-validation.
"""

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from aggmap.benchmark.fold_result import FoldResult, prediction_table
from aggmap.benchmark.splits import Fold
from aggmap.datasets.record import Dataset
from aggmap.stats.predictions import Predictions

_LEAST_PROBABILITY = 1e-4  # forests and neighbours can answer 0, which has no logarithm


def predict_from_covariates(
    dataset: Dataset, fold: Fold, method: FoldResult | None = None
) -> pd.DataFrame:
    """The table of `Predictions` for the fold's test samples."""
    assert dataset.covariates is not None
    inputs = dataset.covariates
    if method:
        held_out = pd.concat([method.inner_predictions(), method.test_predictions()])
        scores = _log_odds(Predictions(held_out, dataset.classes)).reindex(inputs.index)
        inputs = pd.concat([inputs, scores], axis="columns")
    inputs = inputs.set_axis(range(inputs.shape[1]), axis="columns")

    quantities = list(inputs.select_dtypes("number"))
    categories = list(inputs.columns.drop(quantities))
    inputs[categories] = inputs[categories].fillna("")  # unknown is a category of its own
    median = SimpleImputer(strategy="median", keep_empty_features=True)
    columns = make_column_transformer(
        (make_pipeline(median, StandardScaler()), quantities),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), categories),
    )
    model = make_pipeline(columns, LogisticRegression(max_iter=1000))
    model.fit(inputs.iloc[fold.train], dataset.codes[fold.train])
    return prediction_table(dataset, fold, fold.test, model.predict_proba(inputs.iloc[fold.test]))


def _log_odds(predictions: Predictions) -> pd.DataFrame:
    """Each class against the mean of all, by sample."""
    logs = np.log(predictions.probabilities.clip(_LEAST_PROBABILITY))
    return pd.DataFrame(logs - logs.mean(axis=1, keepdims=True), predictions.table["sample"])
