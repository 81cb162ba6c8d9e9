# Does the map matter? The same network on seven layouts, a random one among them.
name: layouts
cut_down: 3 x 2 folds
cv: {outer: 3, inner: 2}
run:
  datasets: [cov_d, gut_ibd]
  methods: [aggmapnet]
  studies: [layouts]
