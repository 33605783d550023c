# The JSON schema of the settings, defaults included. `make generated` writes it from their types.
$defs:
  Anfis:
    additionalProperties: false
    properties:
      angle:
        enum: [0, 45, 90, 135]
        title: Angle
        type: integer
      cooccurrence:
        enum: [pairs, picture]
        title: Cooccurrence
        type: string
      dark_threshold: {maximum: 255, minimum: 0, title: Dark Threshold, type: integer}
      draws: {minimum: 1, title: Draws, type: integer}
      epochs: {minimum: 1, title: Epochs, type: integer}
      images:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {minimum: 3, type: integer}
        - {minimum: 3, type: integer}
        title: Images
        type: array
      learning_rate: {exclusiveMinimum: 0, title: Learning Rate, type: number}
      lesion:
        enum: [inner, all]
        title: Lesion
        type: string
      levels: {maximum: 256, minimum: 2, title: Levels, type: integer}
      min_confidence: {exclusiveMinimum: 0, title: Min Confidence, type: number}
      radius: {minimum: 1, title: Radius, type: integer}
      readings:
        anyOf:
        - patternProperties:
            ^[A-Za-z0-9][A-Za-z0-9_-]*$:
              anyOf:
              - {$ref: '#/$defs/OtherReading'}
              - {type: 'null'}
          type: object
        - {type: 'null'}
        default: null
        title: Readings
      reference:
        anyOf:
        - {type: string}
        - {type: 'null'}
        title: Reference
      registration:
        enum: [translation, gated]
        title: Registration
        type: string
      ridge: {exclusiveMinimum: 0, title: Ridge, type: number}
      rules: {minimum: 1, title: Rules, type: integer}
      scored_on:
        enum: [training, others]
        title: Scored On
        type: string
      trinary_threshold: {maximum: 255, minimum: 0, title: Trinary Threshold, type: integer}
    required: [reference, registration, min_confidence, cooccurrence, levels, angle, trinary_threshold, rules, epochs, learning_rate,
      ridge, images, scored_on, draws, dark_threshold, radius, lesion]
    title: Anfis
    type: object
  Archive:
    additionalProperties: false
    properties:
      sha256: {pattern: '^[0-9a-f]{64}$', title: Sha256, type: string}
      size: {minimum: 1, title: Size, type: integer}
    required: [size, sha256]
    title: Archive
    type: object
  Backbone:
    additionalProperties: false
    description: The long form of an entry of `backbones`.
    properties:
      mean:
        anyOf:
        - maxItems: 3
          minItems: 3
          prefixItems:
          - {type: number}
          - {type: number}
          - {type: number}
          type: array
        - {type: 'null'}
        default: null
        title: Mean
      model: {minLength: 1, title: Model, type: string}
      revision:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        title: Revision
      size:
        anyOf:
        - {minimum: 32, type: integer}
        - {type: 'null'}
        default: null
        title: Size
      std:
        anyOf:
        - maxItems: 3
          minItems: 3
          prefixItems:
          - {exclusiveMinimum: 0, type: number}
          - {exclusiveMinimum: 0, type: number}
          - {exclusiveMinimum: 0, type: number}
          type: array
        - {type: 'null'}
        default: null
        title: Std
    required: [model]
    title: Backbone
    type: object
  BatchSizes:
    additionalProperties: false
    properties:
      ccr:
        anyOf:
        - {minimum: 1, type: integer}
        - {type: 'null'}
        title: Ccr
      cs_ltp:
        anyOf:
        - {minimum: 1, type: integer}
        - {type: 'null'}
        title: Cs Ltp
      ics_ts:
        anyOf:
        - {minimum: 1, type: integer}
        - {type: 'null'}
        title: Ics Ts
      lbp:
        anyOf:
        - {minimum: 1, type: integer}
        - {type: 'null'}
        title: Lbp
      oc_lbp:
        anyOf:
        - {minimum: 1, type: integer}
        - {type: 'null'}
        title: Oc Lbp
    required: [lbp, oc_lbp, cs_ltp, ics_ts, ccr]
    title: BatchSizes
    type: object
  Classifiers:
    additionalProperties: false
    properties:
      knn: {$ref: '#/$defs/KNN'}
      logistic: {$ref: '#/$defs/Logistic'}
      svm: {$ref: '#/$defs/SVM'}
    required: [logistic, svm, knn]
    title: Classifiers
    type: object
  Counts:
    additionalProperties: false
    properties:
      ccr: {minimum: 1, title: Ccr, type: integer}
      cs_ltp: {minimum: 1, title: Cs Ltp, type: integer}
      ics_ts: {minimum: 1, title: Ics Ts, type: integer}
      lbp: {minimum: 1, title: Lbp, type: integer}
      oc_lbp: {minimum: 1, title: Oc Lbp, type: integer}
    required: [lbp, oc_lbp, cs_ltp, ics_ts, ccr]
    title: Counts
    type: object
  Draws:
    additionalProperties: false
    properties:
      ccr: {minimum: 0, title: Ccr, type: integer}
      cs_ltp: {minimum: 0, title: Cs Ltp, type: integer}
      ics_ts: {minimum: 0, title: Ics Ts, type: integer}
      lbp: {minimum: 0, title: Lbp, type: integer}
      oc_lbp: {minimum: 0, title: Oc Lbp, type: integer}
    required: [lbp, oc_lbp, cs_ltp, ics_ts, ccr]
    title: Draws
    type: object
  Evaluation:
    additionalProperties: false
    properties:
      comparison_repeats: {minimum: 1, title: Comparison Repeats, type: integer}
      folds: {minimum: 2, title: Folds, type: integer}
      inner_folds: {minimum: 2, title: Inner Folds, type: integer}
      repeats: {minimum: 1, title: Repeats, type: integer}
      resamples: {minimum: 100, title: Resamples, type: integer}
    required: [folds, repeats, comparison_repeats, inner_folds, resamples]
    title: Evaluation
    type: object
  Explain:
    additionalProperties: false
    properties:
      methods:
        items: {pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$', type: string}
        title: Methods
        type: array
    required: [methods]
    title: Explain
    type: object
  External:
    additionalProperties: false
    properties:
      same_patients:
        anyOf:
        - {type: boolean}
        - {type: 'null'}
        default: null
        title: Same Patients
      test: {pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$', title: Test, type: string}
      train: {pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$', title: Train, type: string}
    required: [train, test]
    title: External
    type: object
  Glcm:
    additionalProperties: false
    properties:
      C: {exclusiveMinimum: 0, title: C, type: number}
      angle:
        enum: [0, 45, 90, 135]
        title: Angle
        type: integer
      cells_per_class: {minimum: 2, title: Cells Per Class, type: integer}
      class_ratio:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {minimum: 1, type: integer}
        - {minimum: 1, type: integer}
        title: Class Ratio
        type: array
      draws: {minimum: 1, title: Draws, type: integer}
      gamma: {exclusiveMinimum: 0, title: Gamma, type: number}
      levels: {maximum: 256, minimum: 2, title: Levels, type: integer}
      neighbours: {minimum: 1, title: Neighbours, type: integer}
      otsu_classes:
        enum: [2, 3]
        title: Otsu Classes
        type: integer
      radius: {minimum: 1, title: Radius, type: integer}
      readings:
        anyOf:
        - patternProperties:
            ^[A-Za-z0-9][A-Za-z0-9_-]*$:
              anyOf:
              - {$ref: '#/$defs/OtherReading'}
              - {type: 'null'}
          type: object
        - {type: 'null'}
        default: null
        title: Readings
      region: {minimum: 2, title: Region, type: integer}
      region_from:
        enum: [crop, resized]
        title: Region From
        type: string
      wavelet: {minLength: 1, title: Wavelet, type: string}
      wavelet_levels: {minimum: 1, title: Wavelet Levels, type: integer}
    required: [wavelet, wavelet_levels, radius, otsu_classes, region, region_from, levels, angle, gamma, C, neighbours, cells_per_class,
      class_ratio, draws]
    title: Glcm
    type: object
  Grid:
    additionalProperties: false
    properties:
      columns: {minimum: 2, title: Columns, type: integer}
      rows: {minimum: 2, title: Rows, type: integer}
    required: [columns, rows]
    title: Grid
    type: object
  Grids:
    additionalProperties: false
    properties:
      colposcopy: {$ref: '#/$defs/Grid'}
      cytology: {$ref: '#/$defs/Grid'}
    required: [colposcopy, cytology]
    title: Grids
    type: object
  Holdout:
    additionalProperties: false
    properties:
      column: {default: split, minLength: 1, title: Column, type: string}
      test:
        default: [test]
        items:
          anyOf:
          - {type: string}
          - {type: integer}
          - {type: number}
          - {type: boolean}
        minItems: 1
        title: Test
        type: array
    title: Holdout
    type: object
  KNN:
    additionalProperties: false
    properties:
      class_weight:
        anyOf:
        - {const: balanced, type: string}
        - additionalProperties: {exclusiveMinimum: 0, type: number}
          type: object
        - {type: 'null'}
        title: Class Weight
      n_neighbors: {minimum: 1, title: N Neighbors, type: integer}
    required: [class_weight, n_neighbors]
    title: KNN
    type: object
  LearningCurve:
    additionalProperties: false
    properties:
      methods:
        items: {pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$', type: string}
        title: Methods
        type: array
      shares:
        items: {exclusiveMinimum: 0, maximum: 1, type: number}
        minItems: 2
        title: Shares
        type: array
    required: [methods, shares]
    title: LearningCurve
    type: object
  Logistic:
    additionalProperties: false
    properties:
      C: {exclusiveMinimum: 0, title: C, type: number}
      class_weight:
        anyOf:
        - {const: balanced, type: string}
        - additionalProperties: {exclusiveMinimum: 0, type: number}
          type: object
        - {type: 'null'}
        title: Class Weight
    required: [class_weight, C]
    title: Logistic
    type: object
  LongestSide:
    additionalProperties: false
    properties:
      colposcopy: {minimum: 32, title: Colposcopy, type: integer}
      cytology: {minimum: 32, title: Cytology, type: integer}
    required: [colposcopy, cytology]
    title: LongestSide
    type: object
  Manuscript:
    additionalProperties: false
    properties:
      methods:
        anyOf:
        - items: {pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$', type: string}
          type: array
        - patternProperties:
            ^[A-Za-z0-9][A-Za-z0-9_-]*$:
              anyOf:
              - {minLength: 1, type: string}
              - {type: 'null'}
          type: object
        title: Methods
      names:
        patternProperties:
          ^[A-Za-z0-9][A-Za-z0-9_-]*$: {minLength: 1, type: string}
        title: Names
        type: object
    required: [methods, names]
    title: Manuscript
    type: object
  MaskMeanings:
    additionalProperties: false
    properties:
      cytoplasm:
        anyOf:
        - {type: integer}
        - {type: string}
        - items:
            anyOf:
            - {type: integer}
            - {type: string}
            - items: {type: integer}
              type: array
          type: array
        - {type: 'null'}
        default: null
        title: Cytoplasm
      ground:
        anyOf:
        - {type: integer}
        - {type: string}
        - items:
            anyOf:
            - {type: integer}
            - {type: string}
            - items: {type: integer}
              type: array
          type: array
        - {type: 'null'}
        default: null
        title: Ground
      region:
        anyOf:
        - {type: integer}
        - {type: string}
        - items:
            anyOf:
            - {type: integer}
            - {type: string}
            - items: {type: integer}
              type: array
          type: array
        - {type: 'null'}
        default: null
        title: Region
    title: MaskMeanings
    type: object
  OtherReading:
    additionalProperties: false
    description: Another way to read a paper, as changes to its study's settings.
    properties:
      about:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        title: About
      settings: {additionalProperties: true, title: Settings, type: object}
    required: [settings]
    title: OtherReading
    type: object
  OwnData:
    additionalProperties: false
    properties:
      clinical:
        default: []
        items: {minLength: 1, type: string}
        title: Clinical
        type: array
      coco:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        title: Coco
      columns:
        additionalProperties:
          anyOf:
          - {minLength: 1, type: string}
          - {type: 'null'}
        default: {}
        propertyNames:
          enum: [image, label, patient, mask, x, y, width, height]
        title: Columns
        type: object
      folder:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        title: Folder
      holdout:
        anyOf:
        - {$ref: '#/$defs/Holdout'}
        - {type: 'null'}
        default: null
      iarc:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        title: Iarc
      mask_values:
        anyOf:
        - {$ref: '#/$defs/MaskMeanings'}
        - {type: 'null'}
        default: null
      modality:
        anyOf:
        - enum: [colposcopy, cytology]
          type: string
        - {type: 'null'}
        default: null
        title: Modality
      negative:
        anyOf:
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
        title: Negative
      note:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        title: Note
      patient_pattern:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        title: Patient Pattern
      positive:
        anyOf:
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
        title: Positive
      samples:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        title: Samples
      site:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        title: Site
      subgroups:
        default: []
        items: {minLength: 1, type: string}
        title: Subgroups
        type: array
      where:
        additionalProperties:
          items:
            anyOf:
            - {type: string}
            - {type: integer}
            - {type: number}
            - {type: boolean}
          minItems: 1
          type: array
        default: {}
        propertyNames: {minLength: 1}
        title: Where
        type: object
    title: OwnData
    type: object
  OwnFeatures:
    additionalProperties: false
    properties:
      function: {pattern: '^.+:[A-Za-z_][A-Za-z0-9_]*$', title: Function, type: string}
      settings:
        additionalProperties: true
        default: {}
        title: Settings
        type: object
    required: [function]
    title: OwnFeatures
    type: object
  OwnMethod:
    additionalProperties: false
    properties:
      dataset:
        anyOf:
        - {pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$', type: string}
        - {type: 'null'}
        default: null
        title: Dataset
      epochs:
        anyOf:
        - {minimum: 1, type: integer}
        - {type: 'null'}
        default: null
        title: Epochs
      estimator:
        anyOf:
        - {pattern: '^.+:[A-Za-z_][A-Za-z0-9_]*$', type: string}
        - {type: 'null'}
        default: null
        title: Estimator
      features:
        anyOf:
        - items: {pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$', type: string}
          minItems: 1
          type: array
        - {type: 'null'}
        default: null
        title: Features
      finetune:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        title: Finetune
      needs_annotation: {default: false, title: Needs Annotation, type: boolean}
      predictions:
        anyOf:
        - {minLength: 1, type: string}
        - patternProperties:
            ^[A-Za-z0-9][A-Za-z0-9_-]*$: {minLength: 1, type: string}
          type: object
        - {type: 'null'}
        default: null
        title: Predictions
      scale: {default: true, title: Scale, type: boolean}
      settings:
        additionalProperties: true
        default: {}
        title: Settings
        type: object
      task:
        anyOf:
        - {pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$', type: string}
        - {type: 'null'}
        default: null
        title: Task
      training:
        $ref: '#/$defs/Training'
        default: {augment: true, batch_size: 16, epochs: 30, head_learning_rate: 0.001, learning_rate: null, patience: 5,
          side: 224}
    title: OwnMethod
    type: object
  PhantomCounts:
    additionalProperties: false
    properties:
      images_per_patient: {minimum: 1, title: Images Per Patient, type: integer}
      patients: {minimum: 6, title: Patients, type: integer}
    required: [patients, images_per_patient]
    title: PhantomCounts
    type: object
  Reference:
    additionalProperties: false
    properties:
      ablation: {title: Ablation, type: boolean}
      enabled: {title: Enabled, type: boolean}
      steps: {minimum: 20, title: Steps, type: integer}
    required: [enabled, ablation, steps]
    title: Reference
    type: object
  Ridgelet:
    additionalProperties: false
    properties:
      directions: {minimum: 1, title: Directions, type: integer}
      draws: {minimum: 1, title: Draws, type: integer}
      enhancement:
        enum: [ahe, global, none]
        title: Enhancement
        type: string
      epochs: {minimum: 1, title: Epochs, type: integer}
      features_from:
        enum: [enhanced, coefficients]
        title: Features From
        type: string
      hidden_units: {minimum: 1, title: Hidden Units, type: integer}
      learning_rate: {exclusiveMinimum: 0, title: Learning Rate, type: number}
      levels: {maximum: 256, minimum: 2, title: Levels, type: integer}
      moment_order: {minimum: 1, title: Moment Order, type: integer}
      morphology:
        enum: [opening, closing]
        title: Morphology
        type: string
      prime: {minimum: 31, title: Prime, type: integer}
      radius: {minimum: 1, title: Radius, type: integer}
      readings:
        anyOf:
        - patternProperties:
            ^[A-Za-z0-9][A-Za-z0-9_-]*$:
              anyOf:
              - {$ref: '#/$defs/OtherReading'}
              - {type: 'null'}
          type: object
        - {type: 'null'}
        default: null
        title: Readings
      sigma: {exclusiveMinimum: 0, title: Sigma, type: number}
      wavelet: {minLength: 1, title: Wavelet, type: string}
      wavelet_levels: {minimum: 1, title: Wavelet Levels, type: integer}
      window:
        enum: [3, 5, 7, 9, 11, 13, 15]
        title: Window
        type: integer
    required: [enhancement, window, prime, wavelet, wavelet_levels, directions, features_from, levels, moment_order, hidden_units,
      epochs, learning_rate, sigma, radius, morphology, draws]
    title: Ridgelet
    type: object
  SVM:
    additionalProperties: false
    properties:
      C: {exclusiveMinimum: 0, title: C, type: number}
      class_weight:
        anyOf:
        - {const: balanced, type: string}
        - additionalProperties: {exclusiveMinimum: 0, type: number}
          type: object
        - {type: 'null'}
        title: Class Weight
      gamma:
        anyOf:
        - {exclusiveMinimum: 0, type: number}
        - {const: scale, type: string}
        title: Gamma
    required: [class_weight, C, gamma]
    title: SVM
    type: object
  Schedule:
    additionalProperties: false
    properties:
      epochs: {minimum: 1, title: Epochs, type: integer}
      learning_rate: {exclusiveMinimum: 0, title: Learning Rate, type: number}
    required: [epochs, learning_rate]
    title: Schedule
    type: object
  ShortSchedule:
    additionalProperties: false
    properties:
      epochs: {$ref: '#/$defs/Counts'}
      learning_rate: {exclusiveMinimum: 0, title: Learning Rate, type: number}
    required: [epochs, learning_rate]
    title: ShortSchedule
    type: object
  Sources:
    additionalProperties: false
    properties:
      annocerv: {$ref: '#/$defs/cervibench__datasets__builtin__annocerv__Addresses'}
      herlev:
        items: {minLength: 1, type: string}
        minItems: 1
        title: Herlev
        type: array
      sipakmed: {$ref: '#/$defs/cervibench__datasets__builtin__sipakmed__Addresses'}
    required: [annocerv, herlev, sipakmed]
    title: Sources
    type: object
  Spectra:
    additionalProperties: false
    properties:
      ablation: {$ref: '#/$defs/Schedule'}
      as_published: {$ref: '#/$defs/Schedule'}
      batch_size: {$ref: '#/$defs/BatchSizes'}
      draws: {minimum: 1, title: Draws, type: integer}
      hidden_layers: {$ref: '#/$defs/Counts'}
      images_per_type: {minimum: 2, title: Images Per Type, type: integer}
      leak_free: {$ref: '#/$defs/ShortSchedule'}
      network_draws: {$ref: '#/$defs/Draws'}
      network_inputs:
        enum: [standardised, counts]
        title: Network Inputs
        type: string
      readings:
        anyOf:
        - patternProperties:
            ^[A-Za-z0-9][A-Za-z0-9_-]*$:
              anyOf:
              - {$ref: '#/$defs/OtherReading'}
              - {type: 'null'}
          type: object
        - {type: 'null'}
        default: null
        title: Readings
      size:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {minimum: 3, type: integer}
        - {minimum: 3, type: integer}
        title: Size
        type: array
      sub_image_side: {minimum: 3, title: Sub Image Side, type: integer}
      sub_images: {maximum: 1000000, minimum: 1, title: Sub Images, type: integer}
      threshold: {maximum: 255, minimum: 0, title: Threshold, type: integer}
    required: [size, threshold, sub_images, sub_image_side, hidden_layers, images_per_type, draws, network_draws, batch_size,
      network_inputs, as_published, ablation, leak_free]
    title: Spectra
    type: object
  Superposition:
    additionalProperties: false
    properties:
      C: {exclusiveMinimum: 0, title: C, type: number}
      averaging:
        enum: [folds, pooled]
        title: Averaging
        type: string
      batch_size: {minimum: 2, title: Batch Size, type: integer}
      bfloat16: {title: Bfloat16, type: boolean}
      epochs: {minimum: 1, title: Epochs, type: integer}
      learning_rate: {exclusiveMinimum: 0, title: Learning Rate, type: number}
      mixes:
        anyOf:
        - items: {pattern: '^M[RGB]\+(OG\+OB|OG\+OR|OB\+OR)$', type: string}
          minItems: 1
          type: array
        - {type: 'null'}
        title: Mixes
      mode:
        enum: [frozen, finetune]
        title: Mode
        type: string
      readings:
        anyOf:
        - patternProperties:
            ^[A-Za-z0-9][A-Za-z0-9_-]*$:
              anyOf:
              - {$ref: '#/$defs/OtherReading'}
              - {type: 'null'}
          type: object
        - {type: 'null'}
        default: null
        title: Readings
      side: {minimum: 32, title: Side, type: integer}
    required: [mode, side, mixes, averaging, C, epochs, batch_size, learning_rate, bfloat16]
    title: Superposition
    type: object
  Training:
    additionalProperties: false
    properties:
      augment: {default: true, title: Augment, type: boolean}
      batch_size: {default: 16, minimum: 2, title: Batch Size, type: integer}
      epochs: {default: 30, minimum: 1, title: Epochs, type: integer}
      head_learning_rate: {default: 0.001, exclusiveMinimum: 0, title: Head Learning Rate, type: number}
      learning_rate:
        anyOf:
        - {exclusiveMinimum: 0, type: number}
        - {type: 'null'}
        default: null
        title: Learning Rate
      patience:
        anyOf:
        - {minimum: 1, type: integer}
        - {type: 'null'}
        default: 5
        title: Patience
      side: {default: 224, minimum: 32, title: Side, type: integer}
    title: Training
    type: object
  cervibench__datasets__builtin__annocerv__Addresses:
    additionalProperties: false
    properties:
      images: {minLength: 1, title: Images, type: string}
      scores: {minLength: 1, title: Scores, type: string}
    required: [images, scores]
    title: Addresses
    type: object
  cervibench__datasets__builtin__sipakmed__Addresses:
    additionalProperties: false
    properties:
      archives:
        additionalProperties: {$ref: '#/$defs/Archive'}
        minProperties: 5
        propertyNames:
          enum: [Superficial-Intermediate, Parabasal, Metaplastic, Koilocytotic, Dyskeratotic]
        title: Archives
        type: object
      url: {minLength: 1, title: Url, type: string}
    required: [url, archives]
    title: Addresses
    type: object
additionalProperties: false
description: The settings of cervibench.
properties:
  anfis: {$ref: '#/$defs/Anfis'}
  anonymous_report: {title: Anonymous Report, type: boolean}
  backbones:
    patternProperties:
      ^[A-Za-z0-9][A-Za-z0-9_-]*$:
        anyOf:
        - {minLength: 1, type: string}
        - {$ref: '#/$defs/Backbone'}
    title: Backbones
    type: object
  classifiers: {$ref: '#/$defs/Classifiers'}
  datasets:
    patternProperties:
      ^[A-Za-z0-9][A-Za-z0-9_-]*$: {$ref: '#/$defs/OwnData'}
    title: Datasets
    type: object
  device:
    enum: [cpu, cuda]
    title: Device
    type: string
  dinov2_input: {$ref: '#/$defs/Grids'}
  evaluation: {$ref: '#/$defs/Evaluation'}
  exclude_unreadable: {title: Exclude Unreadable, type: boolean}
  explain: {$ref: '#/$defs/Explain'}
  external:
    items: {$ref: '#/$defs/External'}
    title: External
    type: array
  features:
    patternProperties:
      ^[A-Za-z0-9][A-Za-z0-9_-]*$: {$ref: '#/$defs/OwnFeatures'}
    title: Features
    type: object
  glcm: {$ref: '#/$defs/Glcm'}
  keep_pictures: {title: Keep Pictures, type: boolean}
  learning_curve: {$ref: '#/$defs/LearningCurve'}
  local_data:
    anyOf:
    - {type: string}
    - {type: 'null'}
    title: Local Data
  longest_side: {$ref: '#/$defs/LongestSide'}
  manuscript: {$ref: '#/$defs/Manuscript'}
  methods:
    patternProperties:
      ^[A-Za-z0-9][A-Za-z0-9_-]*$: {$ref: '#/$defs/OwnMethod'}
    title: Methods
    type: object
  phantoms: {$ref: '#/$defs/PhantomCounts'}
  precision:
    enum: [float32, bfloat16]
    title: Precision
    type: string
  reference: {$ref: '#/$defs/Reference'}
  results_dir: {minLength: 1, title: Results Dir, type: string}
  ridgelet: {$ref: '#/$defs/Ridgelet'}
  seed: {maximum: 1000000000, minimum: 0, title: Seed, type: integer}
  sources: {$ref: '#/$defs/Sources'}
  spectra: {$ref: '#/$defs/Spectra'}
  studies:
    items:
      enum: [anfis, glcm, ridgelet, spectra, superposition]
      type: string
    title: Studies
    type: array
  superposition: {$ref: '#/$defs/Superposition'}
  use:
    anyOf:
    - items: {pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$', type: string}
      minItems: 1
      type: array
    - {type: 'null'}
    title: Use
required: [use, studies, results_dir, local_data, seed, datasets, features, methods, external, learning_curve, explain, manuscript,
  keep_pictures, exclude_unreadable, anonymous_report, longest_side, evaluation, classifiers, backbones, device, precision,
  phantoms, sources, reference, dinov2_input, anfis, glcm, ridgelet, spectra, superposition]
title: Settings
type: object
