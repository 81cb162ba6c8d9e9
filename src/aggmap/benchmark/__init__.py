"""The evaluation engine: splits, nested cross-validation, studies, scores and statistics."""
