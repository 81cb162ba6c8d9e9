rule evaluate_folds:
    """For each outer fold of this part: tune on inner folds, refit, and predict."""
    input:
        unpack(training_inputs),
        tuned=inner_fits,
    output:
        folds=directory(paths.FOLDS),
    log:
        log_for(paths.FOLDS),
    wildcard_constraints:
        method=trained_ids(),
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=table_memory,
        runtime=run_time(training_seconds),
    params:
        cell=cell,
        content=content_of(own_method_files),
        code=method_code_of("evaluate_folds.py"),
    script:
        "../scripts/evaluate_folds.py"


# The same under a name of its own, so that networks start first and can be given a GPU.
use rule evaluate_folds as evaluate_network with:
    wildcard_constraints:
        method=network_ids(),
    priority: 2


ruleorder: evaluate_network > evaluate_folds


rule tune_folds:
    """Run some of the inner fits of an outer fold that is too long for one job."""
    input:
        unpack(training_inputs),
    output:
        fits=temp(directory(paths.TUNED)),
    log:
        log_for(paths.TUNED),
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=table_memory,
        runtime=run_time(tuning_seconds),
    params:
        cell=cell,
        content=content_of(own_method_files),
        code=method_code_of("tune_folds.py"),
    script:
        "../scripts/tune_folds.py"


use rule tune_folds as tune_network with:
    wildcard_constraints:
        method=network_ids(),
    priority: 2


ruleorder: tune_network > tune_folds
