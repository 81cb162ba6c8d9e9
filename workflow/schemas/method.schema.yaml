$schema: https://json-schema.org/draft/2020-12/schema
description: One method, built in or a user's. docs/methods.md explains each key.
type: object
additionalProperties: false
properties:
  title: {type: string}
  cite: {type: string}
  base: {type: string}
  estimator:
    description: package.module.Class, or file.py:name for a class or function of your own
    type: string
    pattern: '^(\w+(\.\w+)+|.+\.py:\w+)$'
  rule: {type: string}
  members:
    description: The methods that an ensemble averages; if empty, all others of the experiment
    type: array
    items: {type: string}
    uniqueItems: true
  params: {type: object}
  grid:
    type: [object, array]
    additionalProperties: {$ref: "#/$defs/values"}
    items: {type: object, additionalProperties: {$ref: "#/$defs/values"}}
  share:
    description: How the settings of the grid share work
    type: [object, "null"]
    additionalProperties: false
    required: [by]
    properties:
      by: {enum: [span, rounds, warm_start]}
      along: {type: string}
      holds_for: {$ref: "#/$defs/names"}
    if: {properties: {by: {const: span}}}
    then: {properties: {along: false}}
    else: {required: [along]}
  wide:
    description: What bounds the estimator's cost on a wide table
    type: [object, "null"]
    additionalProperties: false
    required: [above]
    properties:
      above: {type: integer, minimum: 0}
      select: {type: integer, minimum: 1}
      params: {type: object}
      max_drawn: {$ref: "#/$defs/limits"}
      max_in_tuning: {$ref: "#/$defs/limits"}
      holds_for: {$ref: "#/$defs/names"}
  preprocess: {type: boolean}
  reduction: {type: [string, "null"]}
  select: {type: [integer, "null"], minimum: 1}
  scale: {type: boolean}
  layout: {type: string}
  tune_epochs: {enum: [mean_best, mean_curve, false]}
  cost:
    description: Rough CPU seconds of one fit, by which jobs are cut and ask for time
    type: object
    additionalProperties: false
    properties:
      per_sample: {type: number, minimum: 0, maximum: 1.0e+6}
      per_value: {type: number, minimum: 0, maximum: 1.0e+6}
      times: {type: array, items: {type: string}}
      per_class: {type: boolean}
      one_fit: {type: boolean}

$defs:
  names: {type: array, items: {type: string}}
  limits: {type: object, additionalProperties: {type: integer, minimum: 1}}
  values: {type: array, minItems: 1}
