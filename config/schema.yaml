$schema: https://json-schema.org/draft/2020-12/schema
description: The settings of cervibench. config.yaml holds the defaults.

$defs:
  count: &count { type: integer, minimum: 1 }
  several: &several { type: integer, minimum: 2 }
  side: &side { type: integer, minimum: 32 }
  amount: &amount { type: number, exclusiveMinimum: 0 }
  text: &text { type: string, minLength: 1 }
  flag: &flag { type: boolean }
  byte: &byte { type: integer, minimum: 0, maximum: 255 }
  levels: &levels { type: integer, minimum: 2, maximum: 256 }
  angle: &angle { enum: [0, 45, 90, 135] }
  name: &name { type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9_-]*$" }
  code: &code { type: string, pattern: "^.+:[A-Za-z_][A-Za-z0-9_]*$" }
  pair: &pair { type: array, items: { type: integer, minimum: 3 }, minItems: 2, maxItems: 2 }
  closed: &closed { type: object, additionalProperties: false }
  schedule: &schedule
    <<: *closed
    properties: { epochs: *count, learning_rate: *amount }

<<: *closed
properties:
  use: { type: [array, "null"], items: *name, minItems: 1, uniqueItems: true }
  studies: { type: array, items: { enum: [spectra, ridgelet, glcm, anfis, superposition] }, uniqueItems: true }
  results_dir: *text
  local_data: { type: [string, "null"] }
  seed: { type: integer, minimum: 0, maximum: 1000000000 }
  datasets:
    type: object
    propertyNames: *name
    additionalProperties:
      <<: *closed
      properties:
        samples: *text
        folder: *text
        patient_pattern: *text
        iarc: *text
        coco: *text
        modality: { enum: [colposcopy, cytology] }
        positive: { type: array, items: { type: [string, integer] }, minItems: 1 }
        note: *text
      dependentRequired: { samples: [modality], folder: [modality], patient_pattern: [folder] }
  features:
    type: object
    propertyNames: *name
    additionalProperties:
      <<: *closed
      properties: { function: *code, settings: { type: object } }
      required: [function]
  methods:
    type: object
    propertyNames: *name
    additionalProperties:
      <<: *closed
      properties:
        features: { type: array, items: *name, minItems: 1 }
        estimator: *code
        settings: { type: object }
        scale: *flag
        predictions: *text
        dataset: *name
        task: *name
        needs_annotation: *flag
      dependentRequired: { estimator: [features], features: [estimator], predictions: [dataset, task] }
      oneOf: [{ required: [estimator] }, { required: [predictions] }]
  exclude_unreadable: *flag
  anonymous_report: *flag
  longest_side:
    <<: *closed
    properties: { colposcopy: *side, cytology: *side }
  evaluation:
    <<: *closed
    properties:
      folds: *several
      repeats: *count
      comparison_repeats: *count
      inner_folds: *several
      resamples: { type: integer, minimum: 100 }
  classifiers:
    <<: *closed
    properties:
      logistic: { <<: *closed, properties: { C: *amount } }
      svm: { <<: *closed, properties: { C: *amount, gamma: { anyOf: [*amount, { const: scale }] } } }
      knn: { <<: *closed, properties: { n_neighbors: *count } }
  backbones:
    <<: *closed
    properties: { resnet50: *text, dinov2: *text }
  dinov2_input:
    <<: *closed
    properties:
      colposcopy: &patches { <<: *closed, properties: { columns: *several, rows: *several } }
      cytology: *patches
  device: { enum: [cpu, cuda] }
  glcm:
    <<: *closed
    properties:
      wavelet: *text
      wavelet_levels: *count
      radius: *count
      region: *several
      levels: *levels
      angle: *angle
      gamma: *amount
      C: *amount
      neighbours: *count
      cells_per_class: *several
      draws: *count
  spectra:
    <<: *closed
    properties:
      size: *pair
      threshold: *byte
      sub_images: { type: integer, minimum: 1, maximum: 1000000 }
      sub_image_side: { type: integer, minimum: 3 }
      hidden_layers: &per_spectrum
        <<: *closed
        properties: { lbp: *count, oc_lbp: *count, cs_ltp: *count, ics_ts: *count, ccr: *count }
      images_per_type: *several
      as_published: *schedule
      ablation: *schedule
      leak_free: { <<: *closed, properties: { epochs: *per_spectrum, learning_rate: *amount } }
  ridgelet:
    <<: *closed
    properties:
      window: { enum: [3, 5, 7, 9, 11, 13, 15] }
      prime: { type: integer, minimum: 31 }
      wavelet: *text
      wavelet_levels: *count
      directions: *count
      features_from: { enum: [enhanced, coefficients] }
      levels: *levels
      moment_order: *count
      hidden_units: *count
      epochs: *count
      learning_rate: *amount
      sigma: *amount
      radius: *count
  anfis:
    <<: *closed
    properties:
      reference: { type: [string, "null"] }
      min_confidence: *amount
      levels: *levels
      angle: *angle
      trinary_threshold: *byte
      rules: *count
      epochs: *count
      learning_rate: *amount
      ridge: *amount
      images: *pair
      dark_threshold: *byte
      radius: *count
  superposition:
    <<: *closed
    properties:
      mode: { enum: [frozen, finetune] }
      side: *side
      C: *amount
      epochs: *count
      batch_size: *several
      learning_rate: *amount
      bfloat16: *flag
  reference:
    <<: *closed
    properties:
      enabled: *flag
      ablation: *flag
      steps: { type: integer, minimum: 20 }
  phantoms:
    <<: *closed
    properties: { patients: { type: integer, minimum: 6 }, images_per_patient: *count }
  sources:
    <<: *closed
    properties:
      herlev: { type: array, items: *text, minItems: 1 }
      annocerv: { <<: *closed, properties: { images: *text, scores: *text } }
