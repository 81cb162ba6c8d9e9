rule fit_maps:
    """Fit a layout's geometry to each training set. Channel counts and methods share it."""
    input:
        unpack(map_inputs),
    output:
        maps=directory(paths.MAPS),
    log:
        log_for(paths.MAPS),
    priority: 3
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=map_memory,
        runtime=run_time(mapping_seconds),
    params:
        map_fit=map_fit,
        content=content_of(own_layout_files),
        code=layout_code,
    script:
        "../scripts/fit_maps.py"
