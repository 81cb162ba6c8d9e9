# Runs share downloads/, so its files are no rule's output: one run would delete them under
# another. The output is a receipt. It is temporary, so files are verified before every reading.


# Compute nodes may be offline.
localrules:
    download_files,


rule download_files:
    """Verify a dataset's files in downloads/, and fetch any that is missing or damaged."""
    output:
        receipt=temp(paths.RECEIPT),
    log:
        log_for(paths.RECEIPT),
    priority: 4
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
    params:
        files=public_files,
    script:
        "../scripts/download_files.py"


rule download:
    """Fetch all that the run needs, ahead of it."""
    input:
        [receipt for each in plan.prepared.values() for receipt in paths.receipts(each)],
