"""From a config to the jobs that it asks for. Light to import: the Snakefile runs it."""
