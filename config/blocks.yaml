# Which omics layer matters? Each dataset's one table holds several, told apart by their names.
name: blocks
run:
  datasets: [cov_s_layers, qmdiab_fluids]
  methods: [rank_ridge]
  studies: [blocks]

datasets:
  cov_s_layers:
    base: cov_s
    blocks:
      proteins: {feature_pattern: '^[A-Z]\d[A-Z\d]{3}\d'}  # UniProt accessions
      metabolites: {feature_pattern: '^(?![A-Z]\d[A-Z\d]{3}\d)'}
  qmdiab_fluids:
    base: mb_qmdiab_t2d
    title: Type 2 diabetes, from three fluids
    blocks:
      plasma: {feature_pattern: "^P::"}
      urine: {feature_pattern: "^U::"}
      saliva: {feature_pattern: "^S::"}
