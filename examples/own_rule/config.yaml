# A method in any language, as one Snakemake rule. This one is written in awk.
name: own_rule
run:
  datasets: [wdbc]
  methods: [lgr, centroids]
methods:
  centroids:
    rule: centroids.smk
    scale: true
