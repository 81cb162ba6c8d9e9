# These rules have the top priority and take every local core, so that a fault in any input stops
# the run before any training starts. A file that all training waited for would not do: its every
# change would rerun the training or, if marked `ancient`, hide real changes from Snakemake.


rule prepare_dataset:
    """Read, join, transform and verify a dataset's files."""
    input:
        receipts=receipts,
        files=tables_to_prepare,
    output:
        data=paths.DATA,
    log:
        log_for(paths.DATA),
    priority: 4
    conda:
        ENVIRONMENT
    threads: every_core
    resources:
        mem_mb=table_memory,
        runtime=table_minutes,
    params:
        entry=preparation,
        content=content_of(table_files),
        code=code_of("prepare_dataset.py"),
    script:
        "../scripts/prepare_dataset.py"


checkpoint split_dataset:
    """Draw the outer and inner folds that every method will use, and measure the task."""
    input:
        data=prepared_data,
    output:
        splits=paths.SPLITS,
        measured=paths.SIZE,
    log:
        log_for(paths.SPLITS),
    priority: 4
    conda:
        ENVIRONMENT
    threads: every_core
    resources:
        mem_mb=table_memory,
        runtime=table_minutes,
    params:
        task=task,
        code=code_of("split_dataset.py"),
    script:
        "../scripts/split_dataset.py"


rule check_inputs:
    """Stop on any fault in the data or the methods' entries, and describe what was read."""
    input:
        files=files_to_check,
    output:
        flag=paths.CHECKED,
    log:
        log_for(paths.CHECKED),
    priority: 4
    conda:
        ENVIRONMENT
    threads: every_core
    resources:
        mem_mb=table_memory,
        runtime=table_minutes,
    params:
        plan=whole_plan,
        key=plan.key,
    script:
        "../scripts/check_inputs.py"


rule check:
    """Read and check all inputs, and show what was read, without training."""
    input:
        paths.CHECKED,
