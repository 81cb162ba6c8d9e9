# A study of your own, from a Python file. Its other keys are the class's options.
name: own_study
run:
  datasets: [wdbc]
  methods: [lgr, knn]
  studies: [missing]
studies:
  missing: {study: "missing.py:MissingValues", shares: [0, 0.5, 0.9]}
