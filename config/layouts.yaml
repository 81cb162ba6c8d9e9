# Does the map matter? The same network on seven layouts, a random one among them.
name: layouts
cut_down: epochs are chosen on 2 inner folds instead of 5
cv: {inner: 2}
run:
  datasets: [cov_d, gut_ibd]
  methods: [aggmapnet]
  studies: [layouts]
