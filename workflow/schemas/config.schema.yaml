$schema: https://json-schema.org/draft/2020-12/schema
description: A config of the workflow. config/README.md explains each key.
type: object
additionalProperties: false
required: [name]
properties:
  name: {$ref: "#/$defs/id"}
  seed: {type: integer, minimum: 0, default: 0}
  protocol: {$ref: "#/$defs/protocol", default: strict}
  cut_down: {type: string, default: ""}
  conclusions: {type: boolean, default: false}
  cv:
    $ref: "#/$defs/cv"
    default: {outer: 5, inner: 5, repeats: 1, tune_by: brier}
  run: {$ref: "#/$defs/experiment"}
  experiments:
    type: array
    minItems: 1
    items: {$ref: "#/$defs/experiment", required: [name]}
  only: {type: [string, array], items: {type: string}}
  # Entries are checked by dataset.schema.yaml and method.schema.yaml.
  datasets: {$ref: "#/$defs/entries", default: {}}
  methods: {$ref: "#/$defs/entries", default: {}}
  metrics:
    type: object
    default: {}
    propertyNames: {$ref: "#/$defs/id"}
    additionalProperties: {$ref: "#/$defs/metric"}
  studies:
    $ref: "#/$defs/options"
    default:
      noise: {sd: [0, 0.08, 0.16, 0.24, 0.32, 0.4, 0.48]}
      channels: {method: aggmapnet, counts: [1, 3, 5, 9]}
      layouts: {method: aggmapnet, layouts: [umap, tsne, mds, spectral, given, random, refined]}
      prefit: {method: aggmapnet, samples: [10, 30, train]}
      imbalance: {ratios: [1, 2, 4, 8]}
      label_noise: {shares: [0, 0.1, 0.2, 0.3, 0.4, 0.5]}
      explain: {top_k: 20}
      restructuring:
        method: aggmapnet
        fractions: [1, 0.5, 0.2, 0.1, 0.01, 0.001]
        umap_epochs: [1, 2, 5, 10, 20, 50, 100, 200, 500]
      annotation: {method: aggmapnet}
      explainers: {method: aggmapnet}

$defs:
  id:
    description: a name of letters, digits, "_", "." and "-" that starts with a letter or digit
    type: string
    pattern: '^\w[\w.-]*$'
    maxLength: 100
  ids: {type: array, uniqueItems: true, items: {$ref: "#/$defs/id"}}
  levels: {type: array, uniqueItems: true, minItems: 1}
  entries:
    type: object
    propertyNames: {$ref: "#/$defs/id"}
    additionalProperties: {type: object}
  protocol: {enum: [strict, published]}
  cv:
    type: object
    additionalProperties: false
    properties:
      outer: {type: integer, minimum: 2, maximum: 1000}
      inner: {type: integer, minimum: 2, maximum: 1000}
      repeats: {type: integer, minimum: 1, maximum: 1000}
      tune_by: {$ref: "#/$defs/id"}
  metric:
    type: object
    additionalProperties: false
    required: [function, takes]
    properties:
      function:
        description: an address such as sklearn.metrics.f1_score or file.py:function
        type: string
        pattern: '^(.+\.py:|[\w.]+\.)\w+$'
      takes: {enum: [classes, probabilities]}
      params: {type: object}
      lower_is_better: {type: boolean}
      bounds: {type: array, minItems: 2, maxItems: 2, items: {type: number}}
      title: {type: string, maxLength: 40}
  experiment:
    type: object
    additionalProperties: false
    required: [datasets, methods]
    properties:
      name: {$ref: "#/$defs/id"}
      datasets: {$ref: "#/$defs/ids", minItems: 1}
      methods: {$ref: "#/$defs/ids"}
      studies:
        type: array
        uniqueItems: true
        items: {enum: [noise, channels, layouts, prefit, imbalance, label_noise, explain,
                       restructuring, annotation, explainers]}
      final: {$ref: "#/$defs/ids"}
      protocol: {$ref: "#/$defs/protocol"}
      cv: {$ref: "#/$defs/cv"}
      cut_down: {type: string}
      options: {$ref: "#/$defs/options"}
      max_epochs: {type: integer, minimum: 1}
      model_seeds: {$ref: "#/$defs/levels", items: &seed {type: integer, minimum: 0, maximum: 2147483647}}
      model_seed: *seed  # This and the next are what `model_seeds` is resolved into.
      copy_of: {$ref: "#/$defs/id"}
      one_map: {type: boolean}
      published_cv:
        type: object
        additionalProperties: false
        properties:
          splitter: {enum: [kfold, stratified]}
          outer: {type: integer, minimum: 2, maximum: 1000}
          inner: {type: integer, minimum: 2, maximum: 1000}
          seeds: {$ref: "#/$defs/levels", items: {type: integer, minimum: 0}}
  options:
    type: object
    additionalProperties: false
    properties:
      noise:
        title: How does each method bear noise on test samples?
        type: object
        additionalProperties: false
        properties:
          sd: {$ref: "#/$defs/levels", items: {type: number, minimum: 0}}
      channels:
        title: Do more channels help?
        type: object
        additionalProperties: false
        properties:
          method: {$ref: "#/$defs/id"}
          counts: {$ref: "#/$defs/levels", items: {type: integer, minimum: 1}}
      layouts:
        title: Does the map matter?
        type: object
        additionalProperties: false
        properties:
          method: {$ref: "#/$defs/id"}
          layouts: {$ref: "#/$defs/levels", items: {$ref: "#/$defs/id"}}
          order: {type: string}
      prefit:
        title: How many samples does a map need?
        type: object
        additionalProperties: false
        properties:
          method: {$ref: "#/$defs/id"}
          samples:
            $ref: "#/$defs/levels"
            items:
              description: train, all, or a number of samples from 2 up
              anyOf: [{enum: [train, all]}, {type: integer, minimum: 2}]
      imbalance:
        title: What if one class is rare in training?
        type: object
        additionalProperties: false
        properties:
          ratios: {$ref: "#/$defs/levels", items: {type: number, minimum: 1}}
      label_noise:
        title: What if training labels are wrong?
        type: object
        additionalProperties: false
        properties:
          shares: {$ref: "#/$defs/levels", items: {type: number, minimum: 0, maximum: 1}}
      explain:
        title: Which features drive each method?
        type: object
        additionalProperties: false
        properties:
          methods: {$ref: "#/$defs/levels", items: {$ref: "#/$defs/id"}}
          top_k: {type: integer, minimum: 1}
          explainer: {enum: [effect, simply, shapley]}
      restructuring:
        title: Does the map put an image's shuffled pixels back?
        type: object
        additionalProperties: false
        properties:
          method: {$ref: "#/$defs/id"}
          fractions: {$ref: "#/$defs/levels", items: {type: number, exclusiveMinimum: 0, maximum: 1}}
          umap_epochs: {$ref: "#/$defs/levels", items: {type: integer, minimum: 1}}
      annotation: &method_only
        title: Does the map agree with what is known of the features?
        type: object
        additionalProperties: false
        properties:
          method: {$ref: "#/$defs/id"}
      explainers:
        <<: *method_only
        title: Do the Simply and Shapley explainers agree?
