name: imported
run: {datasets: [wdbc], methods: [lgr, knn]}
