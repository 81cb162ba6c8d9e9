# Loaded automatically, so that the same command resumes after a kill. Snakemake's own lock would
# outlive a killed run; the workflow takes one that the operating system releases.
rerun-incomplete: true
nolock: true
scheduler: greedy
# Progress and findings in place of Snakemake's narration, which `-p` brings back.
logger: aggmap
