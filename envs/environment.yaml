# Python from conda-forge with the locked packages and the library, for `--sdm conda` or by hand:
#   conda env create --file envs/environment.yaml
name: aggmap-bench
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - pip
  - pip:
      - --requirement requirements.lock
      - --editable ..
