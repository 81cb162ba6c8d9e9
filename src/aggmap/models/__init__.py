"""Networks, selectors and the other estimators."""
