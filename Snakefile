# Compare AggMapNet and other methods by nested cross-validation. See README.md.

from snakemake.utils import min_version

min_version("9.27")


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/resources.smk"
include: "workflow/rules/watch.smk"
include: "workflow/rules/download.smk"
include: "workflow/rules/prepare.smk"
include: "workflow/rules/maps.smk"
include: "workflow/rules/evaluate.smk"
include: "workflow/rules/exchange.smk"
include: "workflow/rules/final.smk"
include: "workflow/rules/ensemble.smk"
include: "workflow/rules/studies.smk"
include: "workflow/rules/tables.smk"
include: "workflow/rules/report.smk"


for rule_file in plan.rule_files:

    include: Path(rule_file).resolve()


rule all:
    default_target: True
    input:
        rules.check_inputs.output,
        rules.write_report.output,
        rules.collect_results.output,
