# Alzheimer's disease from the proteins of spinal fluid, at four sites. The workbook is read as its
# authors saved it. docs/your-data.md walks through this study.
name: alzheimer

experiments:
  - name: sites_left_out
    datasets: [ad_by_site]
    methods: [blend, lgr]
  - name: sites_mixed
    datasets: [ad]
    methods: [blend, lgr]
    studies: [covariates, explain, panel, learning_curve, permutation]

studies:
  panel: {sizes: [1, 2, 5, 10, 20, 50], final: [10]}
  learning_curve: {method: rank_ridge}
  permutation: {method: rank_ridge, n: 200}

datasets:
  ad:
    title: Alzheimer's disease
    credit: >-
      OmicLearn (doi:10.1021/acs.jproteome.2c00473), probably the data of Bader et al. (2020);
      Apache-2.0
    download:  # a file of your own needs only its path under `table`
      suite/omiclearn:
        url: https://raw.githubusercontent.com/MannLabs/OmicLearn/31c9b92230290c08fa935ad38aee8ce95b0fc803/
        files:
          omiclearn/data/Alzheimer.xlsx: 4b627a0d98dc456ac23e3d6ffe3109b8f980a571c1a635edc65babe7b3abecf0
    table: suite/omiclearn/omiclearn/data/Alzheimer.xlsx
    id: false  # the samples have no names
    label: _primary biochemical AD classification
    classes: {control: biochemical control, AD: biochemical AD}
    covariates: [_age at CSF collection, _gender]
    batch: _collection site
    drop: ["_*"]  # the other clinical columns are not features
    transform: log10
    impute: half_minimum
  ad_by_site:
    base: ad
    title: Alzheimer's disease at a new site
    leave_out: _collection site
