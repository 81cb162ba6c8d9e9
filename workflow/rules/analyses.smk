rule restructure_images:
    """Fit maps to shuffled pixels, and measure how well they restore the images."""
    input:
        unpack(cell_data),
    output:
        findings=directory(paths.ANALYSIS.replace("{study}", "restructuring")),
    log:
        log_for(paths.ANALYSIS.replace("{study}", "restructuring")),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=table_memory,
        runtime=table_minutes,
    params:
        cell=cell,
        options=study_options,
        code=code_of("restructure_images.py"),
    script:
        "../scripts/restructure_images.py"


rule compare_annotation:
    """Set the map of all samples against what is known of the features."""
    input:
        unpack(training_inputs),
    output:
        findings=directory(paths.ANALYSIS.replace("{study}", "annotation")),
    log:
        log_for(paths.ANALYSIS.replace("{study}", "annotation")),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=table_memory,
        runtime=table_minutes,
    params:
        cell=cell,
        code=code_of("compare_annotation.py"),
    script:
        "../scripts/compare_annotation.py"


rule compare_explainers:
    """Explain one fitted AggMapNet with both explainers."""
    input:
        unpack(cell_data),
        model=explained_model,
    output:
        findings=directory(paths.ANALYSIS.replace("{study}", "explainers")),
    log:
        log_for(paths.ANALYSIS.replace("{study}", "explainers")),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=table_memory,
        runtime=run_time(explaining_seconds),
    params:
        cell=cell,
        code=code_of("compare_explainers.py"),
    script:
        "../scripts/compare_explainers.py"
