# snakemake --profile profiles/slurm: see docs/running.md.
executor: slurm
jobs: 100
local-cores: 2
latency-wait: 60
# Each attempt asks for more memory and time.
retries: 2
# No job asks for more minutes than this. Set it to your partition's limit, or less.
resources:
  max_runtime: 720

# default-resources:
#   slurm_account: my_account
#   slurm_partition: my_partition

# To train networks on GPUs:
# set-resources:
#   tune_network: {gpu: 1}
#   evaluate_network: {gpu: 1}
#   fit_final_network: {gpu: 1}

# Short jobs are submitted together, so many at a time.
groups:
  - prepare_dataset=inputs
  - split_dataset=inputs
  - add_test_noise=noise
  - export_fold=export
  - predict_new_samples=predict
  - collect_results=report
  - write_report=report
group-components: [inputs=4, noise=4, export=4, predict=4]

# A compute node may not be able to write to the home folder or beside the packages.
precommand: >-
  export XDG_CACHE_HOME="$(pwd)/.snakemake/cache" NUMBA_CACHE_DIR="$(pwd)/.snakemake/cache/numba"
