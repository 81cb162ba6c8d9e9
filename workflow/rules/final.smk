rule fit_final_model:
    """Tune and refit a method on all labelled samples."""
    input:
        unpack(training_inputs),
        tuned=inner_fits,
    output:
        model=paths.FINAL,
    log:
        log_for(paths.FINAL),
    wildcard_constraints:
        method=trained_ids(),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=table_memory,
        runtime=run_time(training_seconds),
    params:
        cell=cell,
        content=content_of(own_method_files),
        code=method_code_of("fit_final_model.py"),
    script:
        "../scripts/fit_final_model.py"


use rule fit_final_model as fit_final_network with:
    wildcard_constraints:
        method=network_ids(),


ruleorder: fit_final_network > fit_final_model


rule predict_new_samples:
    """Score the dataset's `predict` table with a final model, and say which features decided."""
    input:
        model=paths.FINAL,
        data=data_of_cell,
        table=new_sample_inputs,
    output:
        predictions=paths.NEW_SAMPLES,
        features=paths.LEADING_FEATURES,
    log:
        log_for(paths.NEW_SAMPLES),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=table_memory,
        runtime=table_minutes,
    params:
        cell=cell,
        content=content_of(new_samples),
        checksummed=new_samples,
        code=code_of("predict_new_samples.py"),
    script:
        "../scripts/predict_new_samples.py"
