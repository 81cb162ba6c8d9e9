"""Linear discriminant analysis on each feature's quantile among the training samples."""

from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import QuantileTransformer


def rank_lda(shrinkage: float = 0.1) -> Pipeline:
    return make_pipeline(
        QuantileTransformer(n_quantiles=20),
        LinearDiscriminantAnalysis(solver="lsqr", shrinkage=shrinkage),
    )
