rule prepare_dataset:
    """Read, join, transform and verify a dataset's files."""
    input:
        files=raw_files,
    output:
        data=paths.DATA,
    log:
        log_for(paths.DATA),
    priority: 4
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=table_memory,
        runtime=table_minutes,
    params:
        entry=preparation,
        code=code_of("prepare_dataset.py"),
    script:
        "../scripts/prepare_dataset.py"


rule split_dataset:
    """Draw the outer and inner folds that every method will use."""
    input:
        data=prepared_data,
    output:
        splits=paths.SPLITS,
    log:
        log_for(paths.SPLITS),
    priority: 4
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=table_memory,
        runtime=table_minutes,
    params:
        task=task,
        code=code_of("split_dataset.py"),
    script:
        "../scripts/split_dataset.py"


rule check_inputs:
    """Stop on any fault in the data or the methods' entries. All training waits for this."""
    input:
        files=files_to_check,
    output:
        # Never removed: if a failed check took it away, all finished training would be rerun.
        flag=update(paths.CHECKED),
    log:
        log_for(paths.CHECKED),
    priority: 4
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=table_memory,
        runtime=table_minutes,
    params:
        plan=whole_plan,
        key=plan.key,
    script:
        "../scripts/check_inputs.py"


rule check:
    """Read and check all inputs, without training."""
    input:
        paths.CHECKED,
