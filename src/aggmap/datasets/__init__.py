"""From a dataset's entry and its files to a checked `Dataset`. Start at `prepare`."""
