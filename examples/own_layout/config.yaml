# A layout of your own, from a Python file: in a method, and against the random control.
name: own_layout
run:
  datasets: [wdbc]
  methods: [tree_net]
  studies: [layouts]
  max_epochs: 5
cv: {outer: 2, inner: 2}
layouts:
  tree_rows: {title: Dendrogram order, estimator: "tree_rows.py:TreeRows"}
methods:
  tree_net: {base: aggmapnet, layout: tree_rows}
studies:
  layouts: {method: tree_net, layouts: [tree_rows, random]}
