rule write_report:
    """Draw the figures and write the page."""
    input:
        tables=rules.collect_results.output.tables,
        provenance=rules.collect_results.output.provenance,
    output:
        page=report(f"{RESULTS}/report.html", caption="../report/page.rst", category="Report"),
        figures=report(
            directory(f"{RESULTS}/figures"),
            patterns=["{figure}.svg"],
            caption="../report/figures.rst",
            category="Figures",
            labels={"figure": "{figure}"},
        ),
        markdown=f"{RESULTS}/tables.md",
        findings=f"{RESULTS}/findings.txt",
    log:
        f"{RESULTS}/logs/write_report.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=table_memory,
        runtime=table_minutes,
    params:
        code=code_of("write_report.py", reports=True),
    script:
        "../scripts/write_report.py"


rule report_partial:
    """Report on the work that has finished, and name what is missing."""
    input:
        work=finished_work,
    output:
        folder=directory(f"{RESULTS}/partial"),
    log:
        f"{RESULTS}/logs/report_partial.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=table_memory,
        runtime=table_minutes,
    params:
        plan=whole_plan,
        key=plan.tables_key,
        code=code_of("report_partial.py", reports=True),
    script:
        "../scripts/report_partial.py"
