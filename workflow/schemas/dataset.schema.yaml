# Generated from aggmap.spec.dataset by `python -m aggmap.plan.schemas workflow/schemas`.
$schema: https://json-schema.org/draft/2020-12/schema
$defs:
  Download:
    additionalProperties: false
    description: Where the files of one folder come from.
    properties:
      url:
        anyOf:
        - {type: string}
        - items: {type: string}
          minItems: 1
          type: array
        description: One address or several to try. After a final slash comes the file's name.
      files:
        description: Each file's SHA-256, or null if unknown.
        patternProperties:
          ^\w[^/]*(/\w[^/]*)*$:
            anyOf:
            - {description: a SHA-256 or null., pattern: '^[0-9a-f]{64}$', type: string}
            - {type: 'null'}
        propertyNames: {description: a path within the downloads folder.}
        type: object
    required: [url, files]
    title: Download
    type: object
  Expected:
    additionalProperties: false
    description: The size of the prepared table. It is verified, and jobs are sized by it.
    properties:
      samples:
        anyOf:
        - {minimum: 1, type: integer}
        - {type: 'null'}
        default: null
        description: The number of samples.
      features:
        anyOf:
        - {minimum: 1, type: integer}
        - {type: 'null'}
        default: null
        description: The number of features.
      classes:
        anyOf:
        - additionalProperties: {type: integer}
          type: object
        - {type: 'null'}
        default: null
        description: The number of samples in each class.
    title: Expected
    type: object
  File:
    anyOf:
    - {description: The file., type: string}
    - additionalProperties: false
      description: A file, or one sheet of a workbook.
      properties:
        path: {description: The file., type: string}
        sheet:
          anyOf:
          - {type: string}
          - {type: integer}
          - {type: number}
          - {type: boolean}
          - {type: 'null'}
          default: null
          description: Its sheet.
      required: [path]
      title: File
      type: object
  FixedTestSet:
    additionalProperties: false
    description: The samples that are tested on, and never trained on.
    properties:
      column:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
        description: The column that marks them.
      value:
        anyOf:
        - anyOf:
          - {type: string}
          - {type: integer}
          - {type: number}
          - {type: boolean}
        - items:
            anyOf:
            - {type: string}
            - {type: integer}
            - {type: number}
            - {type: boolean}
          type: array
        description: What that column holds for test samples.
    required: [column, value]
    title: FixedTestSet
    type: object
  Long:
    additionalProperties: false
    description: The columns of a table that has a row for each sample and feature.
    properties:
      sample:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
        - {type: 'null'}
        default: null
        description: The samples. By default, the first column that is named like ids.
      feature:
        anyOf:
        - anyOf:
          - {type: string}
          - {type: integer}
          - {type: number}
          - {type: boolean}
        - items:
            anyOf:
            - {type: string}
            - {type: integer}
            - {type: number}
            - {type: boolean}
          minItems: 1
          type: array
        description: The features, then any columns that tell namesakes apart.
      value:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
        description: The values.
    required: [feature, value]
    title: Long
    type: object
  Published:
    additionalProperties: false
    description: What a paper did with the dataset.
    properties:
      dataset:
        additionalProperties: true
        default: {}
        description: Keys that replace the entry's own; null removes one.
        type: object
      cv: {$ref: '#/$defs/PublishedSplits'}
      prefit:
        default: train
        description: The samples that the map and its scaling see.
        enum: [all, train]
        type: string
      noise_range:
        anyOf:
        - items: {type: number}
          maxItems: 2
          minItems: 2
          type: array
        - {type: 'null'}
        default: null
        description: What test noise treats as 0 to 1. By default, each feature's range.
      explain:
        anyOf:
        - {additionalProperties: true, type: object}
        - {type: 'null'}
        default: null
        description: Options of the explainer.
      methods:
        additionalProperties: {additionalProperties: true, type: object}
        default: {}
        description: Changes to method entries, by id.
        type: object
    title: Published
    type: object
  PublishedSplits:
    additionalProperties: false
    description: A paper's splits, unless they are recorded folds or a fixed test set.
    properties:
      splitter:
        anyOf:
        - enum: [kfold, stratified]
          type: string
        - {type: 'null'}
        default: null
        description: The shuffled outer splitter.
      outer:
        anyOf:
        - {minimum: 2, type: integer}
        - {type: 'null'}
        default: null
        description: The number of outer folds.
      seeds:
        anyOf:
        - items: {type: integer}
          type: array
        - {type: 'null'}
        default: null
        description: The seed of each repeat.
      inner:
        anyOf:
        - {minimum: 2, type: integer}
        - {type: 'null'}
        default: null
        description: The number of inner folds.
      inner_seed:
        anyOf:
        - {type: integer}
        - {type: 'null'}
        default: null
        description: The seed of the inner folds.
    title: PublishedSplits
    type: object
  Transform:
    anyOf:
    - description: The transform.
      enum: [log2p1, log10, clr, cpm, clip, floor]
      type: string
    - additionalProperties: false
      description: One step that changes each sample's values on their own.
      properties:
        name:
          description: The transform.
          enum: [log2p1, log10, clr, cpm, clip, floor]
          type: string
        pseudocount: {default: 0, description: 'For log10 and clr, what to add before taking logs.', minimum: 0,
          type: number}
        bound:
          anyOf:
          - {exclusiveMinimum: 0, type: number}
          - {type: 'null'}
          default: null
          description: For clip, the largest size of a value.
        block:
          anyOf:
          - {type: string}
          - {type: 'null'}
          default: null
          description: The only block that it changes. `blocks` sets it.
      required: [name]
      title: Transform
      type: object
additionalProperties: false
description: One dataset, built in or a user's. docs/tables.md explains the keys.
properties:
  title:
    anyOf:
    - {type: string}
    - {type: 'null'}
    default: null
    description: The name in reports.
  credit: {default: '', description: 'Who made the data, and under which terms.', type: string}
  omics: {default: '', description: 'The kind of measurements, such as proteomics.', type: string}
  caveat: {default: '', description: A reason for doubt that the files do not show. It becomes a warning.,
    type: string}
  base:
    anyOf:
    - {type: string}
    - {type: 'null'}
    default: null
    description: Another dataset, whose keys hold where this entry has none.
  table:
    anyOf:
    - {$ref: '#/$defs/File'}
    - items: {$ref: '#/$defs/File'}
      minItems: 1
      type: array
    default: []
    description: The measurements. Several files are stacked, and the column `file` tells them apart.
  geo:
    anyOf:
    - {description: 'a GEO series such as GSE10245, or GSE4290-GPL570 for one of several platforms.',
      pattern: '^GSE\d+(-GPL\d+)?$', type: string}
    - {type: 'null'}
    default: null
    description: A GEO series to download, in place of `table`.
  firehose:
    default: []
    description: TCGA cohorts to download, in place of `table`.
    items: {description: a TCGA cohort such as BRCA., pattern: '^[A-Z]+$', type: string}
    minItems: 1
    type: array
  sklearn:
    anyOf:
    - enum: [breast_cancer, digits, iris, wine]
      type: string
    - {type: 'null'}
    default: null
    description: A set that comes with scikit-learn, in place of `table`.
  blocks:
    default: {}
    description: 'In place of `table`: omics layers, each with the keys that differ from the entry''s.'
    minProperties: 2
    patternProperties:
      ^\w[\w.-]*$: {additionalProperties: true, type: object}
    propertyNames: {description: 'a name of letters, digits, "_", "." and "-" that starts with a letter
        or digit', maxLength: 100}
    type: object
  download:
    default: {}
    description: Addresses of files that the other keys name as folder/file, by folder.
    patternProperties:
      ^\w[^/]*(/\w[^/]*)*$: {$ref: '#/$defs/Download'}
    propertyNames: {description: a path within the downloads folder.}
    type: object
  sheet:
    anyOf:
    - {type: string}
    - {type: integer}
    - {type: number}
    - {type: boolean}
    - {type: 'null'}
    default: null
    description: The sheet of a workbook that has several.
  header:
    anyOf:
    - {minimum: 1, type: integer}
    - {type: string}
    - {type: 'null'}
    default: null
    description: 'The table''s header: its row''s number, or its first cell.'
  long:
    anyOf:
    - {$ref: '#/$defs/Long'}
    - {type: 'null'}
    default: null
    description: The columns of a table with a row for each sample and feature.
  value_column:
    anyOf:
    - {minimum: 1, type: integer}
    - {type: string}
    - {type: 'null'}
    default: null
    description: Each file is one sample, and this column, by name or position, holds its values.
  samples_in:
    anyOf:
    - enum: [rows, columns]
      type: string
    - {type: 'null'}
    default: null
    description: How the table lies, where the labels or their ids do not show it.
  id:
    anyOf:
    - {const: false, type: boolean}
    - anyOf:
      - {type: string}
      - {type: integer}
      - {type: number}
      - {type: boolean}
    - items:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
      type: array
    default: []
    description: The column that names the rows (a list if the files differ), or false for none.
  decimal:
    anyOf:
    - enum: [., ',']
      type: string
    - {type: 'null'}
    default: null
    description: The decimal mark, where 1.234 could be either.
  id_pattern:
    anyOf:
    - {type: string}
    - {type: 'null'}
    default: null
    description: A regular expression whose first group is the id within a sample's name in the table.
  sample_pattern: {default: '', description: A regular expression. Only names in which it is found are
      samples., type: string}
  missing:
    anyOf:
    - anyOf:
      - {type: string}
      - {type: integer}
      - {type: number}
      - {type: boolean}
    - items:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
      type: array
    default: []
    description: Further values that mean "not measured". Text may hold wildcards.
  duplicates:
    default: refuse
    description: What to do with a sample or feature name that occurs again.
    enum: [refuse, first, sum, mean, number]
    type: string
  format:
    anyOf:
    - {type: string}
    - {type: 'null'}
    default: null
    description: A dialect such as maxquant, which is otherwise recognised; `plain` for none. Or the reader
      of a built-in set whose files are no ordinary tables.
  task: {default: '', description: 'With `format: smith`, the task, such as BRCA_stage.', type: string}
  labels:
    anyOf:
    - {$ref: '#/$defs/File'}
    - items: {$ref: '#/$defs/File'}
      minItems: 1
      type: array
    default: []
    description: The file of labels, if they are not in `table`.
  label:
    anyOf:
    - {type: string}
    - {type: integer}
    - {type: number}
    - {type: boolean}
    - {type: 'null'}
    default: null
    description: The column of classes.
  label_pattern:
    anyOf:
    - {type: string}
    - {type: 'null'}
    default: null
    description: A regular expression whose first group is the label. No match is no label.
  classes:
    anyOf:
    - items:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
      minItems: 2
      type: array
    - additionalProperties:
        anyOf:
        - anyOf:
          - {type: string}
          - {type: integer}
          - {type: number}
          - {type: boolean}
        - items:
            anyOf:
            - {type: string}
            - {type: integer}
            - {type: number}
            - {type: boolean}
          type: array
      minProperties: 2
      type: object
    - {type: 'null'}
    default: null
    description: The labels to keep, or each class with its labels. Of two, the last is positive.
  join_on:
    anyOf:
    - {type: string}
    - {type: integer}
    - {type: number}
    - {type: boolean}
    - {type: 'null'}
    default: null
    description: The table's column that the label file's ids match, if not the sample ids.
  join_on_prefix: {default: false, description: 'The label file has a row a patient, and each sample''s
      id starts with its patient''s.', type: boolean}
  labels_in_order: {default: false, description: 'Downloaded labels have no ids, and follow the order
      of the samples.', type: boolean}
  allow_unmatched: {default: false, description: Go on although each file has ids that the other lacks.,
    type: boolean}
  where:
    additionalProperties:
      anyOf:
      - anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
      - items:
          anyOf:
          - {type: string}
          - {type: integer}
          - {type: number}
          - {type: boolean}
        type: array
    default: {}
    description: Keep only samples with one of these values in each of these columns.
    type: object
  group:
    anyOf:
    - {type: string}
    - {type: integer}
    - {type: number}
    - {type: boolean}
    - items:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
      minItems: 1
      type: array
    - {type: 'null'}
    default: null
    description: The column of patients, whom no fold splits, or several that name them together; false
      if samples are independent.
  group_pattern:
    anyOf:
    - {type: string}
    - {type: 'null'}
    default: null
    description: A regular expression whose groups are the part of `group` that names the patient.
  one_per_group: {default: false, description: 'Keep only each group''s first sample, by id.', type: boolean}
  folds:
    anyOf:
    - {type: string}
    - {type: integer}
    - {type: number}
    - {type: boolean}
    - {type: 'null'}
    default: null
    description: The column of your own folds.
  leave_out:
    anyOf:
    - {type: string}
    - {type: integer}
    - {type: number}
    - {type: boolean}
    - {type: 'null'}
    default: null
    description: The column of cohorts to leave out in turn.
  test:
    anyOf:
    - {$ref: '#/$defs/FixedTestSet'}
    - {type: 'null'}
    default: null
    description: One fixed test set.
  validation:
    default: {}
    description: Cohorts to test the final models on, each with the keys that differ from the entry's.
    patternProperties:
      ^\w[\w.-]*$: {additionalProperties: true, type: object}
    propertyNames: {description: 'a name of letters, digits, "_", "." and "-" that starts with a letter
        or digit', maxLength: 100}
    type: object
  covariates:
    anyOf:
    - anyOf:
      - {type: string}
      - {type: integer}
      - {type: number}
      - {type: boolean}
    - items:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
      type: array
    default: []
    description: Columns such as age and sex, which are never features.
  batch:
    anyOf:
    - {type: string}
    - {type: integer}
    - {type: number}
    - {type: boolean}
    - {type: 'null'}
    default: null
    description: The column of sites, plates or runs.
  drop:
    anyOf:
    - anyOf:
      - {type: string}
      - {type: integer}
      - {type: number}
      - {type: boolean}
    - items:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
      type: array
    default: []
    description: Columns or rows of the table to leave out; * and ? are wildcards.
  drop_constant: {default: false, description: Leave out the features that have one value in all samples.,
    type: boolean}
  drop_where:
    additionalProperties:
      anyOf:
      - anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
      - items:
          anyOf:
          - {type: string}
          - {type: integer}
          - {type: number}
          - {type: boolean}
        type: array
    default: {}
    description: Leave out the file's rows that have one of these values in one of these columns.
    type: object
  rank:
    anyOf:
    - enum: [kingdom, phylum, class, order, family, genus, species, strain]
      type: string
    - {type: 'null'}
    default: null
    description: Of taxa that are listed beside their parents, the rank to keep.
  display_column:
    anyOf:
    - anyOf:
      - {type: string}
      - {type: integer}
      - {type: number}
      - {type: boolean}
    - items:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
      type: array
    default: []
    description: The column of the names under which features are shown.
  display_names:
    anyOf:
    - {$ref: '#/$defs/File'}
    - {type: 'null'}
    default: null
    description: A file of features and the names under which they are shown.
  keep:
    anyOf:
    - anyOf:
      - {type: string}
      - {type: integer}
      - {type: number}
      - {type: boolean}
    - items:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
      type: array
    default: []
    description: Real features that look like an id or the label.
  features:
    anyOf:
    - {$ref: '#/$defs/File'}
    - {type: 'null'}
    default: null
    description: A file that lists the only features to use.
  feature_pattern: {default: '', description: A regular expression. Only names in which it is found are
      features., type: string}
  feature_groups:
    anyOf:
    - {$ref: '#/$defs/File'}
    - {type: 'null'}
    default: null
    description: A file of features and their groups, which become the channels.
  feature_facts:
    anyOf:
    - anyOf:
      - {type: string}
      - {type: integer}
      - {type: number}
      - {type: boolean}
    - items:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
      type: array
    default: []
    description: With samples in columns, columns that describe features and are to be recorded.
  permute:
    anyOf:
    - {minimum: 0, type: integer}
    - {type: 'null'}
    default: null
    description: The seed of one fixed shuffle of the features.
  transform:
    anyOf:
    - {$ref: '#/$defs/Transform'}
    - items: {$ref: '#/$defs/Transform'}
      type: array
    default: []
    description: What to do to each sample's values, in order.
  min_detected:
    anyOf:
    - {exclusiveMinimum: 0, maximum: 1, type: number}
    - {type: 'null'}
    default: null
    description: In each fold, keep the features that are neither missing nor 0 in this share of samples.
  impute:
    default: median
    description: What replaces a missing value, learnt in each fold.
    enum: [median, half_minimum, minimum, zero]
    type: string
  max_features:
    anyOf:
    - {minimum: 1, type: integer}
    - {type: 'null'}
    default: null
    description: In each fold, keep this many features, those of highest training variance.
  min_variance:
    anyOf:
    - {minimum: 0, type: number}
    - {type: 'null'}
    default: null
    description: In each fold, keep the features whose training variance is above this.
  unlabelled:
    anyOf:
    - {$ref: '#/$defs/File'}
    - {type: 'null'}
    default: null
    description: Further samples to fit the maps on.
  predict:
    anyOf:
    - {type: string}
    - {type: 'null'}
    default: null
    description: A table of new samples to score with the final models.
  extrapolate: {default: false, description: Score new samples even if they are nearly empty or far from
      all training samples., type: boolean}
  layout:
    additionalProperties: true
    default: {}
    description: Parameters of this dataset's maps.
    type: object
  pictures_only: {default: false, description: Draw the map and train nothing., type: boolean}
  expect: {$ref: '#/$defs/Expected', description: What preparing must give.}
  published:
    anyOf:
    - {$ref: '#/$defs/Published'}
    - {type: 'null'}
    default: null
    description: Without it, the dataset refuses the published protocol.
title: DatasetSpec
type: object
