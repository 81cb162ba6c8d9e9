$schema: https://json-schema.org/draft/2020-12/schema
description: One dataset, built in or a user's. docs/tables.md explains the keys.
type: object
additionalProperties: false
dependentRequired: {one_per_group: [group], join_on: [labels]}
properties:
  title: {type: string, description: The name in reports.}
  credit: {type: string, description: "Who made the data, and under which terms."}
  base: {type: string, description: "Another dataset, whose keys hold where this entry has none."}

  # Where the values are
  table:
    $ref: "#/$defs/files"
    description: The measurements. Several files are stacked, and the column `file` tells them apart.
  geo:
    type: string
    pattern: ^GSE\d+(-GPL\d+)?$
    description: a GEO series such as GSE10245, or GSE4290-GPL570 for one of several platforms.
  firehose:
    type: array
    minItems: 1
    uniqueItems: true
    items: {type: string, pattern: "^[A-Z]+$", description: a TCGA cohort such as BRCA.}
    description: TCGA cohorts to download, in place of `table`.
  sklearn:
    enum: [breast_cancer, digits, iris, wine]
    description: A set that comes with scikit-learn, in place of `table`.
  download:
    type: object
    description: Addresses of files that the other keys name as folder/file, by folder.
    propertyNames: {$ref: "#/$defs/inner_path"}
    additionalProperties:
      type: object
      additionalProperties: false
      required: [url, files]
      properties:
        url:
          type: [string, array]
          minItems: 1
          items: {type: string}
          description: One address or several to try. After a final slash comes the file's name.
        files:
          type: object
          description: Each file's SHA-256, or null where none is known.
          propertyNames: {$ref: "#/$defs/inner_path"}
          additionalProperties:
            {type: [string, "null"], pattern: "^[0-9a-f]{64}$", description: a SHA-256 or null.}

  # How to read them
  sheet: {$ref: "#/$defs/name", description: The sheet of a workbook that has several.}
  samples_in:
    enum: [rows, columns]
    description: How the table lies, where the labels or their ids do not show it.
  id:
    $ref: "#/$defs/names"
    description: The column that names the rows (a list if the files differ), or false for none.
  decimal: {enum: [".", ","], description: "The decimal mark, where 1.234 could be either."}
  duplicates:
    enum: [refuse, first]
    description: What to do with a sample or feature name that occurs again.
  format:
    enum: [idx, islp, abundance, smith]
    description: The reader of a built-in set whose files are no ordinary tables.
  task: {type: string, description: "With `format: smith`, the task, such as BRCA_stage."}

  # Labels and samples
  labels: {$ref: "#/$defs/files", description: "The file of labels, if they are not in `table`."}
  label: {$ref: "#/$defs/name", description: The column of classes.}
  label_pattern:
    type: string
    description: A regular expression whose first group is the label. No match is no label.
  classes:
    type: [array, object]
    minItems: 2
    minProperties: 2
    items: {$ref: "#/$defs/name"}
    additionalProperties: {$ref: "#/$defs/names"}
    description: The labels to keep, or each class with its labels. Of two, the last is positive.
  join_on:
    $ref: "#/$defs/name"
    description: The table's column that the label file's ids match, if not the sample ids.
  allow_unmatched:
    type: boolean
    description: Go on although each file has ids that the other lacks.
  where:
    type: object
    additionalProperties: {$ref: "#/$defs/names"}
    description: Keep only samples with one of these values in each of these columns.

  # Holding out
  group:
    $ref: "#/$defs/name"
    description: The column of patients, whom no fold splits; false if samples are independent.
  one_per_group: {type: boolean, description: "Keep only each group's first sample, by id."}
  folds: {$ref: "#/$defs/name", description: The column of your own folds.}
  leave_out: {$ref: "#/$defs/name", description: The column of cohorts to leave out in turn.}
  test:
    type: object
    additionalProperties: false
    required: [column, value]
    description: One fixed test set.
    properties:
      column: {$ref: "#/$defs/name", description: The column that marks it.}
      value: {$ref: "#/$defs/names", description: What that column holds for test samples.}

  # Features
  drop: {$ref: "#/$defs/names", description: Columns or rows of the table to leave out.}
  keep: {$ref: "#/$defs/names", description: Real features that look like an id or the label.}
  features: {$ref: "#/$defs/file", description: A file that lists the only features to use.}
  feature_pattern:
    type: string
    description: A regular expression. Only names in which it is found are features.
  feature_groups:
    $ref: "#/$defs/file"
    description: A file of features and their groups, which become the channels.
  feature_facts:
    $ref: "#/$defs/names"
    description: With samples in columns, columns that describe features and are to be recorded.
  permute: {type: integer, minimum: 0, description: The seed of one fixed shuffle of the features.}
  transform:
    description: >-
      log2p1, log10, clr or cpm; or {name: log10 or clr, pseudocount: 0.5}; or
      {name: clip, bound: 5}; or a list of these.
    if: {type: array}
    then: {items: {$ref: "#/$defs/transform"}}
    else: {$ref: "#/$defs/transform"}
  max_features:
    type: [integer, "null"]
    minimum: 1
    description: In each fold, keep this many features, those of highest training variance.
  min_variance:
    type: number
    minimum: 0
    description: In each fold, keep the features whose training variance is above this.

  # Further use
  unlabelled: {$ref: "#/$defs/file", description: Further samples to fit the maps on.}
  predict: {type: string, description: A table of new samples to score with the final models.}
  extrapolate:
    type: boolean
    description: Score new samples even if they are nearly empty or far from all training samples.
  layout: {type: object, description: Parameters of this dataset's maps.}
  pictures_only: {type: boolean, description: Draw the map and train nothing.}
  expect:
    type: object
    additionalProperties: false
    description: What preparing must give. Jobs are sized by it.
    properties:
      samples: {type: integer, minimum: 1, description: The number of samples.}
      features: {type: integer, minimum: 1, description: The number of features.}
      classes:
        type: object
        additionalProperties: {type: integer}
        description: The number of samples in each class.
  published:
    type: [object, "null"]
    additionalProperties: false
    description: What the paper did. Without it, the dataset refuses that protocol.
    properties:
      dataset: {type: object, description: Keys that replace the entry's own; null removes one.}
      cv:
        type: object
        additionalProperties: false
        description: The paper's splits, unless they are recorded folds or a fixed test set.
        properties:
          splitter: {enum: [kfold, stratified], description: The shuffled outer splitter.}
          outer: {type: integer, minimum: 2, description: The number of outer folds.}
          seeds: {type: array, items: {type: integer}, description: The seed of each repeat.}
          inner: {type: integer, minimum: 2, description: The number of inner folds.}
          inner_seed: {type: integer, description: The seed of the inner folds.}
      prefit: {enum: [all, train], description: The samples that the map and its scaling see.}
      noise_range:
        type: array
        items: {type: number}
        minItems: 2
        maxItems: 2
        description: What test noise treats as 0 to 1. By default, each feature's range.
      explain: {type: object, description: Options of the explainer.}
      methods:
        type: object
        additionalProperties: {type: object}
        description: Changes to method entries, by id.

$defs:
  name: {type: [string, number, boolean]}
  names:
    type: [string, number, boolean, array]
    items: {$ref: "#/$defs/name"}
  inner_path:
    pattern: ^\w[^/]*(/\w[^/]*)*$
    description: a path within the downloads folder.
  file:
    type: [string, object, "null"]
    additionalProperties: false
    required: [path]
    properties:
      path: {type: string, description: The file.}
      sheet: {$ref: "#/$defs/name", description: Its sheet.}
  files:
    if: {type: array}
    then: {minItems: 1, items: {$ref: "#/$defs/file"}}
    else: {$ref: "#/$defs/file"}
  transform:
    if: {type: object}
    then:
      additionalProperties: false
      required: [name]
      properties:
        name: {enum: [log10, clr, clip], description: The transform.}
        bound: {type: number, exclusiveMinimum: 0, description: The largest size of a value.}
        pseudocount:
          type: [number, string]  # YAML reads 1e-6 as text
          minimum: 0
          pattern: ^\d+(\.\d*)?[eE][-+]?\d+$
          description: a number to add before taking logs.
    else: {enum: [log2p1, log10, clr, cpm, null]}
