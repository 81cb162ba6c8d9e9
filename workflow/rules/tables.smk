rule collect_results:
    """Compute every table from the saved predictions, and store maps, models and provenance."""
    input:
        [work_of(each) for each in plan.tasks.values()],
    output:
        # The other outputs' names say nothing of the config that they came from.
        stamp=f"{paths.root}/collected.{plan.tables_key}",
        tables=report(
            [f"{RESULTS}/tables/{name}" for name in plan.table_names()],
            caption="../report/tables.rst",
            category="Tables",
        ),
        stored=[f"{RESULTS}/{file}" for file in plan.stored_files()],
        provenance=f"{RESULTS}/provenance.json",
    log:
        f"{RESULTS}/logs/collect_results.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=table_memory,
        runtime=table_minutes,
    params:
        plan=whole_plan,
        code=code_of("collect_results.py", reports=True),
    script:
        "../scripts/collect_results.py"
