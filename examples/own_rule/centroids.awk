# Nearest class mean, with probabilities from a softmax over the distances.
# usage: awk -f centroids.awk labels.tsv train.tsv test.tsv
BEGIN { FS = OFS = "\t" }
FNR == 1 { file++ }

file == 1 && FNR > 1 {
    label[$1] = $2
    if (!size[$2]++) classes[++n_classes] = $2
}

file == 2 && FNR > 1 {
    for (i = 2; i <= NF; i++) mean[label[$1], i] += $i / size[label[$1]]
}

file == 3 && FNR == 1 {
    row = "sample"
    for (k = 1; k <= n_classes; k++) row = row OFS classes[k]
    print row
}

file == 3 && FNR > 1 {
    total = 0
    for (k = 1; k <= n_classes; k++) {
        squares = 0
        for (i = 2; i <= NF; i++) squares += ($i - mean[classes[k], i]) ^ 2
        total += weight[k] = exp(-sqrt(squares))
    }
    row = $1
    for (k = 1; k <= n_classes; k++) row = row OFS weight[k] / total
    print row
}
