# Generated from aggmap.spec.method by `python -m aggmap.plan.schemas workflow/schemas`.
$schema: https://json-schema.org/draft/2020-12/schema
$defs:
  Cost:
    additionalProperties: false
    description: Rough CPU seconds of one fit, by which jobs are cut and ask for time.
    properties:
      per_sample: {default: 0, description: Seconds for each sample., maximum: 1000000.0, minimum: 0,
        type: number}
      per_value: {default: 1.0e-05, description: Seconds for each sample and feature., maximum: 1000000.0,
        minimum: 0, type: number}
      times:
        default: [epochs]
        description: The parameters to which the time is proportional.
        items: {type: string}
        type: array
      per_class: {default: false, description: Whether more than two classes multiply the time., type: boolean}
      one_fit: {default: false, description: 'Whether one fit runs all inner folds, and there is no refit.',
        type: boolean}
    title: Cost
    type: object
  Sharing:
    additionalProperties: false
    description: How the settings of a grid share work.
    properties:
      by:
        description: What they share.
        enum: [span, rounds, warm_start]
        type: string
      along:
        anyOf:
        - {type: string}
        - {type: 'null'}
        default: null
        description: For a path of fits, the parameter that it runs along.
      holds_for:
        default: []
        description: The parameters that a variant may change and still inherit this block.
        items: {type: string}
        type: array
    required: [by]
    title: Sharing
    type: object
  WideLimits:
    additionalProperties: false
    description: What bounds an estimator's cost on a wide table.
    properties:
      above: {description: The number of features beyond which the limits hold., minimum: 0, type: integer}
      select:
        anyOf:
        - {minimum: 1, type: integer}
        - {type: 'null'}
        default: null
        description: Only so many of the features reach the estimator.
      params:
        additionalProperties: true
        default: {}
        description: Further fixed parameters.
        type: object
      max_drawn:
        additionalProperties: {minimum: 1, type: integer}
        default: {}
        description: The most features that a share of the features may come to.
        type: object
      max_drawn_in_tuning:
        additionalProperties: {minimum: 1, type: integer}
        default: {}
        description: As `max_drawn`, but only in the inner folds.
        type: object
      max_in_tuning:
        additionalProperties: {minimum: 1, type: integer}
        default: {}
        description: A fixed parameter's largest value in the inner folds.
        type: object
      holds_for:
        default: []
        description: The parameters that a variant may change and still inherit this block.
        items: {type: string}
        type: array
    required: [above]
    title: WideLimits
    type: object
additionalProperties: false
description: One method, built in or a user's. docs/methods.md explains each key.
properties:
  title:
    anyOf:
    - {type: string}
    - {type: 'null'}
    default: null
    description: The name in reports.
  cite:
    anyOf:
    - {type: string}
    - {type: 'null'}
    default: null
    description: A reference for reports.
  base:
    anyOf:
    - {type: string}
    - {type: 'null'}
    default: null
    description: The method to inherit from.
  estimator:
    anyOf:
    - {description: 'package.module.name, or file.py:name for a class or function of your own', pattern: '^(\w+(\.\w+)+|.+\.py:\w+)$',
      type: string}
    - {type: 'null'}
    default: null
    description: A scikit-learn classifier, or a function that returns one.
  rule:
    anyOf:
    - {type: string}
    - {type: 'null'}
    default: null
    description: 'In place of `estimator`: a file with a Snakemake rule.'
  members:
    anyOf:
    - items: {type: string}
      type: array
      uniqueItems: true
    - {type: 'null'}
    default: null
    description: 'In place of `estimator`: the methods to average; if empty, all others of the experiment.'
  params:
    additionalProperties: true
    default: {}
    description: Fixed parameters.
    type: object
  grid:
    anyOf:
    - additionalProperties:
        items: {}
        minItems: 1
        type: array
      type: object
    - items:
        additionalProperties:
          items: {}
          minItems: 1
          type: array
        type: object
      type: array
    default:
    - {}
    description: Values to try, in every combination.
  panel:
    anyOf:
    - {minimum: 1, type: integer}
    - {type: 'null'}
    default: null
    description: First keep this many features, by forward selection.
  preprocess: {default: true, description: Whether missing values get the training median., type: boolean}
  dtype:
    anyOf:
    - enum: [float32, float64]
      type: string
    - {type: 'null'}
    default: null
    description: Of the values it gets. For your own estimator, float64.
  reduction:
    anyOf:
    - {type: string}
    - {type: 'null'}
    default: null
    description: A reduction after imputing.
  select:
    anyOf:
    - {minimum: 1, type: integer}
    - {type: 'null'}
    default: null
    description: Then keep at most this many features, by ANOVA F.
  scale: {default: false, description: Then standardise., type: boolean}
  layout:
    anyOf:
    - {type: string}
    - {type: 'null'}
    default: null
    description: A layout, for an estimator with that parameter.
  tune_epochs:
    default: false
    description: How the inner folds' curves give the refit's epochs.
    enum: [mean_best, mean_curve, false]
  max_inner_folds:
    anyOf:
    - {minimum: 1, type: integer}
    - {type: 'null'}
    default: null
    description: Tune on only the first so many inner folds.
  epochs_param: {default: epochs, description: The parameter that `max_epochs` and `tune_epochs` set.,
    type: string}
  network: {default: false, description: 'Train in the networks'' rules, which a profile can give a GPU.',
    type: boolean}
  cost: {$ref: '#/$defs/Cost'}
  share:
    anyOf:
    - {$ref: '#/$defs/Sharing'}
    - {type: 'null'}
    default: null
  wide:
    anyOf:
    - {$ref: '#/$defs/WideLimits'}
    - {type: 'null'}
    default: null
title: MethodSpec
type: object
