rule explain_folds:
    """Score each feature with the fitted model of each outer fold of this part."""
    input:
        unpack(cell_data),
        folds=paths.FOLDS,
    output:
        importances=paths.IMPORTANCE,
    log:
        log_for(paths.IMPORTANCE),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=table_memory,
        runtime=run_time(explaining_seconds),
    params:
        cell=cell,
        options=study_options,
        code=code_of("explain_folds.py"),
    script:
        "../scripts/explain_folds.py"
