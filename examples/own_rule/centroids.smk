rule fit_centroids:
    input:
        labels=fold_table("labels"),
        train=fold_table("train"),
        test=fold_table("test"),
        program="centroids.awk",
    output:
        probabilities=fold_probabilities("centroids"),
    log:
        fold_log("centroids"),
    shell:
        "awk -f {input.program:q} {input.labels:q} {input.train:q} {input.test:q}"
        " >{output.probabilities:q} 2>{log:q}"
