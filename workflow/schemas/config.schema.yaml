# Generated from aggmap.spec.config by `python -m aggmap.plan.schemas workflow/schemas`.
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
  CrossValidation:
    additionalProperties: false
    properties:
      outer: {default: 5, description: Folds for testing., maximum: 1000, minimum: 2, type: integer}
      inner: {default: 5, description: Folds for tuning., maximum: 1000, minimum: 2, type: integer}
      repeats: {default: 1, description: 'How often all of it is done, with other folds.', maximum: 1000,
        minimum: 1, type: integer}
      tune_by: {default: brier, description: The metric that inner folds optimise., maxLength: 100, pattern: '^\w[\w.-]*$',
        type: string}
    title: CrossValidation
    type: object
  Experiment:
    additionalProperties: false
    description: Methods and studies on datasets. Its protocol, cv and cut_down default to the config's.
    properties:
      name: {description: The name in tables and reports., maxLength: 100, pattern: '^\w[\w.-]*$', type: string}
      datasets:
        description: Ids and groups.
        items: {description: 'a name of letters, digits, "_", "." and "-" that starts with a letter or
            digit', maxLength: 100, pattern: '^\w[\w.-]*$', type: string}
        minItems: 1
        type: array
        uniqueItems: true
      methods:
        description: The methods to compare.
        items: {description: 'a name of letters, digits, "_", "." and "-" that starts with a letter or
            digit', maxLength: 100, pattern: '^\w[\w.-]*$', type: string}
        type: array
        uniqueItems: true
      studies:
        default: []
        description: The studies to run.
        items: {description: 'a name of letters, digits, "_", "." and "-" that starts with a letter or
            digit', maxLength: 100, pattern: '^\w[\w.-]*$', type: string}
        type: array
        uniqueItems: true
      final:
        anyOf:
        - items: {description: 'a name of letters, digits, "_", "." and "-" that starts with a letter
              or digit', maxLength: 100, pattern: '^\w[\w.-]*$', type: string}
          type: array
          uniqueItems: true
        - {type: 'null'}
        default: null
        description: Methods to refit on all labelled samples and save.
      reference: {default: false, description: Also rank against the stored results on the same data and
          folds., type: boolean}
      protocol:
        default: strict
        enum: [strict, published]
        type: string
      cv: {$ref: '#/$defs/CrossValidation'}
      cut_down: {default: '', description: 'How the budget is reduced, in words.', type: string}
      options:
        default: {}
        description: Replaces parts of the top-level `studies`.
        patternProperties:
          ^\w[\w.-]*$: {additionalProperties: true, type: object}
        propertyNames: {description: 'a name of letters, digits, "_", "." and "-" that starts with a letter
            or digit', maxLength: 100}
        type: object
      max_epochs:
        anyOf:
        - {minimum: 1, type: integer}
        - {type: 'null'}
        default: null
        description: Caps every network's epochs.
      model_seeds:
        default: []
        description: Also run with these in place of a paper's seeds.
        items: {maximum: 2147483647, minimum: 0, type: integer}
        minItems: 1
        type: array
        uniqueItems: true
      model_seed:
        anyOf:
        - {maximum: 2147483647, minimum: 0, type: integer}
        - {type: 'null'}
        default: null
        description: In a copy that `model_seeds` made, its seed.
      copy_of:
        anyOf:
        - {description: 'a name of letters, digits, "_", "." and "-" that starts with a letter or digit',
          maxLength: 100, pattern: '^\w[\w.-]*$', type: string}
        - {type: 'null'}
        default: null
        description: In such a copy, the experiment that it repeats.
      one_map: {default: false, description: Fit one geometry on all samples of all the datasets., type: boolean}
      published_cv: {$ref: '#/$defs/SplitChanges'}
    required: [name, datasets, methods]
    title: Experiment
    type: object
  LayoutSpec:
    additionalProperties: false
    description: A way to place features on the grid. docs/maps.md explains each key.
    properties:
      title:
        anyOf:
        - {type: string}
        - {type: 'null'}
        default: null
        description: The name in reports.
      estimator: {description: A subclass of aggmap.maps.layout.Layout., pattern: '^(\w+(\.\w+)+|.+\.py:\w+)$',
        type: string}
      params:
        additionalProperties: true
        default: {}
        description: Its parameters.
        type: object
      ignores:
        default: []
        description: Other layouts' parameters, to drop when this one is swapped in.
        items: {type: string}
        type: array
    required: [estimator]
    title: LayoutSpec
    type: object
  MethodSpec:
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
      network: {default: false, description: 'Train in the networks'' rules, which a profile can give
          a GPU.', type: boolean}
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
  MetricSpec:
    additionalProperties: false
    description: An entry of the config's ``metrics``. docs/statistics.md explains each key.
    properties:
      function: {description: Called as scikit-learn's metrics are., pattern: '^(\w+(\.\w+)+|.+\.py:\w+)$',
        type: string}
      takes:
        description: Its second argument.
        enum: [classes, probabilities]
        type: string
      params:
        additionalProperties: true
        default: {}
        description: Its further arguments.
        type: object
      lower_is_better: {default: false, description: Whether it is a loss., type: boolean}
      bounds:
        default: [0, 1]
        description: Its least and greatest score.
        items: {type: number}
        maxItems: 2
        minItems: 2
        type: array
      title: {default: '', description: The name in reports., maxLength: 40, type: string}
    required: [function, takes]
    title: MetricSpec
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
  SingleExperiment:
    additionalProperties: false
    description: The only experiment of a config, which can go by the config's name.
    properties:
      name: {default: '', description: 'By default, the config''s.', maxLength: 100, pattern: '^\w[\w.-]*$',
        type: string}
      datasets:
        description: Ids and groups.
        items: {description: 'a name of letters, digits, "_", "." and "-" that starts with a letter or
            digit', maxLength: 100, pattern: '^\w[\w.-]*$', type: string}
        minItems: 1
        type: array
        uniqueItems: true
      methods:
        description: The methods to compare.
        items: {description: 'a name of letters, digits, "_", "." and "-" that starts with a letter or
            digit', maxLength: 100, pattern: '^\w[\w.-]*$', type: string}
        type: array
        uniqueItems: true
      studies:
        default: []
        description: The studies to run.
        items: {description: 'a name of letters, digits, "_", "." and "-" that starts with a letter or
            digit', maxLength: 100, pattern: '^\w[\w.-]*$', type: string}
        type: array
        uniqueItems: true
      final:
        anyOf:
        - items: {description: 'a name of letters, digits, "_", "." and "-" that starts with a letter
              or digit', maxLength: 100, pattern: '^\w[\w.-]*$', type: string}
          type: array
          uniqueItems: true
        - {type: 'null'}
        default: null
        description: Methods to refit on all labelled samples and save.
      reference: {default: false, description: Also rank against the stored results on the same data and
          folds., type: boolean}
      protocol:
        default: strict
        enum: [strict, published]
        type: string
      cv: {$ref: '#/$defs/CrossValidation'}
      cut_down: {default: '', description: 'How the budget is reduced, in words.', type: string}
      options:
        default: {}
        description: Replaces parts of the top-level `studies`.
        patternProperties:
          ^\w[\w.-]*$: {additionalProperties: true, type: object}
        propertyNames: {description: 'a name of letters, digits, "_", "." and "-" that starts with a letter
            or digit', maxLength: 100}
        type: object
      max_epochs:
        anyOf:
        - {minimum: 1, type: integer}
        - {type: 'null'}
        default: null
        description: Caps every network's epochs.
      model_seeds:
        default: []
        description: Also run with these in place of a paper's seeds.
        items: {maximum: 2147483647, minimum: 0, type: integer}
        minItems: 1
        type: array
        uniqueItems: true
      model_seed:
        anyOf:
        - {maximum: 2147483647, minimum: 0, type: integer}
        - {type: 'null'}
        default: null
        description: In a copy that `model_seeds` made, its seed.
      copy_of:
        anyOf:
        - {description: 'a name of letters, digits, "_", "." and "-" that starts with a letter or digit',
          maxLength: 100, pattern: '^\w[\w.-]*$', type: string}
        - {type: 'null'}
        default: null
        description: In such a copy, the experiment that it repeats.
      one_map: {default: false, description: Fit one geometry on all samples of all the datasets., type: boolean}
      published_cv: {$ref: '#/$defs/SplitChanges'}
    required: [datasets, methods]
    title: SingleExperiment
    type: object
  SplitChanges:
    additionalProperties: false
    description: What replaces parts of a paper's splitting.
    properties:
      splitter:
        anyOf:
        - enum: [kfold, stratified]
          type: string
        - {type: 'null'}
        default: null
      outer:
        anyOf:
        - {maximum: 1000, minimum: 2, type: integer}
        - {type: 'null'}
        default: null
      inner:
        anyOf:
        - {maximum: 1000, minimum: 2, type: integer}
        - {type: 'null'}
        default: null
      seeds:
        anyOf:
        - items: {minimum: 0, type: integer}
          minItems: 1
          type: array
          uniqueItems: true
        - {type: 'null'}
        default: null
    title: SplitChanges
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
description: A config of the workflow. config/README.md explains each key.
properties:
  name: {description: Outputs go to results/<name>/., maxLength: 100, pattern: '^\w[\w.-]*$', type: string}
  seed: {default: 0, description: 'Every split, map and model derives its seed from it.', minimum: 0,
    type: integer}
  protocol:
    default: strict
    enum: [strict, published]
    type: string
  cut_down: {default: '', description: 'How the budget is reduced, in words.', type: string}
  conclusions: {default: false, description: Write conclusions.tsv., type: boolean}
  cv: {$ref: '#/$defs/CrossValidation'}
  run:
    anyOf:
    - {$ref: '#/$defs/SingleExperiment'}
    - {type: 'null'}
    default: null
  experiments:
    default: []
    description: In place of `run`.
    items: {$ref: '#/$defs/Experiment'}
    minItems: 1
    type: array
  only:
    anyOf:
    - {type: string}
    - items: {type: string}
      type: array
    - {type: 'null'}
    default: null
    description: The names of the experiments to run now.
  datasets:
    default: {}
    description: See dataset.schema.yaml.
    patternProperties:
      ^\w[\w.-]*$: {additionalProperties: true, type: object}
    propertyNames: {description: 'a name of letters, digits, "_", "." and "-" that starts with a letter
        or digit', maxLength: 100}
    type: object
  methods:
    default: {}
    description: Your own, or changes to built-in ones.
    patternProperties:
      ^\w[\w.-]*$: {$ref: '#/$defs/MethodSpec'}
    propertyNames: {description: 'a name of letters, digits, "_", "." and "-" that starts with a letter
        or digit', maxLength: 100}
    type: object
  layouts:
    default: {}
    description: Your own.
    patternProperties:
      ^\w[\w.-]*$: {$ref: '#/$defs/LayoutSpec'}
    propertyNames: {description: 'a name of letters, digits, "_", "." and "-" that starts with a letter
        or digit', maxLength: 100}
    type: object
  metrics:
    default: {}
    description: Your own.
    patternProperties:
      ^\w[\w.-]*$: {$ref: '#/$defs/MetricSpec'}
    propertyNames: {description: 'a name of letters, digits, "_", "." and "-" that starts with a letter
        or digit', maxLength: 100}
    type: object
  studies:
    default: {}
    description: Options of built-in studies, and studies of your own.
    patternProperties:
      ^\w[\w.-]*$: {additionalProperties: true, type: object}
    propertyNames: {description: 'a name of letters, digits, "_", "." and "-" that starts with a letter
        or digit', maxLength: 100}
    type: object
    properties:
      validation:
        additionalProperties: false
        properties: {}
        title: Validation
        type: object
      covariates:
        additionalProperties: false
        properties: {}
        title: Covariates
        type: object
      batch:
        additionalProperties: false
        properties:
          method: {default: lgr, description: The method that predicts batches. It need not be the experiment's.,
            maxLength: 100, pattern: '^\w[\w.-]*$', type: string}
        title: Batch
        type: object
      blocks:
        additionalProperties: false
        properties:
          methods:
            anyOf:
            - items: {description: 'a name of letters, digits, "_", "." and "-" that starts with a letter
                  or digit', maxLength: 100, pattern: '^\w[\w.-]*$', type: string}
              minItems: 1
              type: array
              uniqueItems: true
            - {type: 'null'}
            default: null
            description: By default, all of the experiment's.
        title: Blocks
        type: object
      noise:
        additionalProperties: false
        properties:
          sd:
            default: [0, 0.08, 0.16, 0.24, 0.32, 0.4, 0.48]
            description: In units of each feature's range.
            items: {minimum: 0, type: number}
            minItems: 1
            type: array
            uniqueItems: true
        title: Noise
        type: object
      channels:
        additionalProperties: false
        properties:
          method: {default: aggmapnet, description: The method. It need not be among the experiment's.,
            maxLength: 100, pattern: '^\w[\w.-]*$', type: string}
          counts:
            default: [1, 3, 5, 9]
            description: Numbers of channels.
            items: {minimum: 1, type: integer}
            minItems: 1
            type: array
            uniqueItems: true
        title: Channels
        type: object
      layouts:
        additionalProperties: false
        properties:
          method: {default: aggmapnet, description: The method. It need not be among the experiment's.,
            maxLength: 100, pattern: '^\w[\w.-]*$', type: string}
          layouts:
            default: [umap, tsne, mds, spectral, given, random, refined]
            description: Built-in layouts or your own.
            items: {description: 'a name of letters, digits, "_", "." and "-" that starts with a letter
                or digit', maxLength: 100, pattern: '^\w[\w.-]*$', type: string}
            minItems: 1
            type: array
            uniqueItems: true
          order:
            anyOf:
            - {type: string}
            - {type: 'null'}
            default: null
            description: For `given`, a file of feature names, one a line.
        title: Layouts
        type: object
      prefit:
        additionalProperties: false
        properties:
          method: {default: aggmapnet, description: The method. It need not be among the experiment's.,
            maxLength: 100, pattern: '^\w[\w.-]*$', type: string}
          samples:
            default: [10, 30, train]
            description: Each is train, all, or a number of samples from 2 up.
            items:
              anyOf:
              - enum: [train, all]
                type: string
              - {minimum: 2, type: integer}
            minItems: 1
            type: array
            uniqueItems: true
        title: PrefitSamples
        type: object
      imbalance:
        additionalProperties: false
        properties:
          ratios:
            default: [1, 2, 4, 8]
            description: The other classes' size over the smallest's.
            items: {minimum: 1, type: number}
            minItems: 1
            type: array
            uniqueItems: true
        title: Imbalance
        type: object
      label_noise:
        additionalProperties: false
        properties:
          shares:
            default: [0, 0.1, 0.2, 0.3, 0.4, 0.5]
            description: Of each class, the share whose labels are shuffled.
            items: {maximum: 1, minimum: 0, type: number}
            minItems: 1
            type: array
            uniqueItems: true
        title: LabelNoise
        type: object
      explain:
        additionalProperties: false
        properties:
          methods:
            anyOf:
            - items: {description: 'a name of letters, digits, "_", "." and "-" that starts with a letter
                  or digit', maxLength: 100, pattern: '^\w[\w.-]*$', type: string}
              minItems: 1
              type: array
              uniqueItems: true
            - {type: 'null'}
            default: null
            description: By default, all of the experiment's.
          top_k: {default: 20, description: How many features count as a fold's top ones., minimum: 1,
            type: integer}
          explainer:
            anyOf:
            - enum: [effect, simply, shapley]
              type: string
            - {type: 'null'}
            default: null
            description: By default effect, and under the published protocol simply.
        title: Explain
        type: object
      panel:
        additionalProperties: false
        properties:
          method: {default: lgr, description: The method. It need not be among the experiment's., maxLength: 100,
            pattern: '^\w[\w.-]*$', type: string}
          sizes:
            default: [1, 2, 5, 10, 20, 50]
            description: Numbers of features.
            items: {maximum: 1000, minimum: 1, type: integer}
            minItems: 1
            type: array
            uniqueItems: true
          final:
            anyOf:
            - items: {maximum: 1000, minimum: 1, type: integer}
              type: array
              uniqueItems: true
            - {type: 'null'}
            default: null
            description: The sizes to refit on all samples. By default, all.
        title: Panel
        type: object
      learning_curve:
        additionalProperties: false
        properties:
          method: {default: lgr, description: The method. It need not be among the experiment's., maxLength: 100,
            pattern: '^\w[\w.-]*$', type: string}
          shares:
            default: [0.25, 0.5, 0.75, 1]
            description: Of each class's training groups, the share that is kept.
            items: {exclusiveMinimum: 0, maximum: 1, type: number}
            minItems: 1
            type: array
            uniqueItems: true
        title: LearningCurve
        type: object
      permutation:
        additionalProperties: false
        properties:
          method: {default: rank_ridge, description: The method. It need not be among the experiment's.,
            maxLength: 100, pattern: '^\w[\w.-]*$', type: string}
          n: {default: 200, description: The number of permutations., maximum: 100000, minimum: 1, type: integer}
        title: Permutation
        type: object
      restructuring:
        additionalProperties: false
        properties:
          method: {default: aggmapnet, description: The method. It need not be among the experiment's.,
            maxLength: 100, pattern: '^\w[\w.-]*$', type: string}
          fractions:
            default: [1, 0.5, 0.2, 0.1, 0.01, 0.001]
            description: Shares of the training images to fit on.
            items: {exclusiveMinimum: 0, maximum: 1, type: number}
            minItems: 1
            type: array
            uniqueItems: true
          umap_epochs:
            default: [1, 2, 5, 10, 20, 50, 100, 200, 500]
            description: Epochs to stop UMAP at.
            items: {minimum: 1, type: integer}
            minItems: 1
            type: array
            uniqueItems: true
        title: Restructuring
        type: object
      annotation:
        additionalProperties: false
        properties:
          method: {default: aggmapnet, description: The method. It need not be among the experiment's.,
            maxLength: 100, pattern: '^\w[\w.-]*$', type: string}
        title: Annotation
        type: object
      explainers:
        additionalProperties: false
        properties:
          method: {default: aggmapnet, description: The method. It need not be among the experiment's.,
            maxLength: 100, pattern: '^\w[\w.-]*$', type: string}
        title: Explainers
        type: object
required: [name]
title: Config
type: object
