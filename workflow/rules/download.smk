# Compute nodes may be offline.
localrules:
    download_file,


rule download_file:
    """Fetch one file of a built-in dataset, or take it from AGGMAP_MIRROR, and verify it."""
    output:
        file=f"{DOWNLOADS}/{{file}}",
    log:
        f"{DOWNLOADS}/logs/{{file}}.log",
    wildcard_constraints:
        file="|".join(map(re.escape, plan.remote)) or "(?!)",
    priority: 4
    conda:
        ENVIRONMENT
    params:
        remote=remote,
    script:
        "../scripts/download_file.py"


rule download:
    """Fetch all that the run needs, ahead of it."""
    input:
        [f"{DOWNLOADS}/{file}" for file in plan.remote],
