"""Readers of the built-in sets whose files are no ordinary tables. Each returns `Samples`."""
