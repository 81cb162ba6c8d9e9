# An ensemble trains nothing: these rules stand in for evaluate_folds and fit_final_model.


rule combine_folds:
    """Average the members' probabilities on each outer fold."""
    input:
        unpack(cell_data),
        members=member_folds,
    output:
        folds=directory(paths.FOLDS),
    log:
        log_for(paths.FOLDS),
    wildcard_constraints:
        method=ensemble_ids(),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=table_memory,
        runtime=table_minutes,
    params:
        cell=cell,
        parts=folds_by_member,
        code=code_of("combine_folds.py"),
    script:
        "../scripts/combine_folds.py"


rule combine_final_models:
    """Average the members' final models."""
    input:
        unpack(cell_data),
        members=member_models,
    output:
        model=paths.FINAL,
    log:
        log_for(paths.FINAL),
    wildcard_constraints:
        method=ensemble_ids(),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=table_memory,
        runtime=table_minutes,
    params:
        cell=cell,
        code=code_of("combine_final_models.py"),
    script:
        "../scripts/combine_final_models.py"
