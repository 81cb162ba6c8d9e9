# A study's levels are cells, which evaluate_folds trains. This is all else that any study runs.


rule measure_study:
    """Let a study measure one cell: with the fitted folds of this part, or once for all."""
    input:
        unpack(measurement_inputs),
    output:
        findings=directory(paths.MEASURED),
    log:
        log_for(paths.MEASURED),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=table_memory,
        runtime=run_time(measuring_seconds),
    params:
        cell=cell,
        study=study,
        content=content_of(own_study_files),
        code=study_code,
    script:
        "../scripts/measure_study.py"


# The same under a name of its own, so that a profile can submit these short jobs together.
use rule measure_study as add_test_noise with:
    wildcard_constraints:
        study="noise",


ruleorder: add_test_noise > measure_study
