# A class, or a function that returns an estimator, in a Python file of your own.
name: own_file
run:
  datasets: [wdbc]
  methods: [lgr, rank_lda]
  studies: [noise]
methods:
  rank_lda:
    estimator: rank_lda.py:rank_lda
    grid: {shrinkage: [0.01, 0.1, 0.5]}
