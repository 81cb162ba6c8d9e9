# Rules before and after a method that is a user's own rule. Other runs use none of them.


rule export_fold:
    """Write a fold's training table, training labels and test table."""
    input:
        unpack(cell_data),
    output:
        train=f"{paths.EXCHANGE}/train.tsv",
        labels=f"{paths.EXCHANGE}/labels.tsv",
        test=f"{paths.EXCHANGE}/test.tsv",
    log:
        log_for(paths.EXCHANGE),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=table_memory,
        runtime=table_minutes,
    params:
        cell=cell,
        code=method_code_of("export_fold.py"),
    script:
        "../scripts/export_fold.py"


rule import_folds:
    """Check the probabilities that the user's rule wrote, and file them like any method's."""
    input:
        unpack(cell_data),
        probabilities=returned_probabilities,
    output:
        folds=directory(paths.IMPORTED),
    log:
        log_for(paths.IMPORTED),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=table_memory,
        runtime=table_minutes,
    params:
        code=code_of("import_folds.py"),
    script:
        "../scripts/import_folds.py"
