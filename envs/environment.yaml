# Python from conda-forge with the locked packages and the library, for `--sdm conda` or by hand:
#   conda env create --file envs/environment.yaml
name: aggmap-bench
# Without `nodefaults`, which some versions of conda try to fetch as a channel.
channels: [conda-forge]
dependencies:
  - conda-forge::python=3.11  # `--sdm conda` puts Snakemake's own version here
  - conda-forge::pip
  - pip:
      - --requirement requirements.lock
      - --editable ..
