# The defaults. Override them with --configfile or --config; README.md in this folder is the manual.

use: null # data sets to run; null means those under `datasets` or, if there are none, [herlev, annocerv]
studies: [spectra, ridgelet, glcm, anfis, superposition]
results_dir: results
local_data: null # a folder with smear2005.zip, AnnoCerv/ and SIPaKMeD/im_CLASS.7z, as far as used; only ever read
seed: 0

datasets: {} # your own data
features: {} # your own feature functions
methods: {} # your own methods
external: [] # fit on all of one data set and test on all of another, as in { train: herlev, test: mine }
learning_curve:
  methods: [] # such as [reference]
  shares: [0.125, 0.25, 0.5, 1] # of each training fold's patients
explain:
  methods: [] # such as [reference]: heat maps of their worst errors, in the report
manuscript:
  methods: {} # which it shows and under what names, as in { reference: Proposed }; by default a sensible few
  names: {} # for data sets and tasks, as in { mine: Our cohort }
keep_pictures: false # write every step's picture of every image; otherwise some are drawn only on request
exclude_unreadable: false # leave out images that cannot be read, and list them in the report
anonymous_report: false # leave pictures, file names and patient ids out of the report

longest_side: # larger pictures are reduced to this many pixels before any stage sees them
  colposcopy: 640
  cytology: 1024

evaluation:
  folds: 5
  repeats: 3 # of the leak_free folds
  comparison_repeats: 1 # of the random_split and by_day folds
  inner_folds: 3 # for choices made inside a training fold
  resamples: 1000 # of the bootstrap

classifiers: # crossed with every feature set, on standardised features
  logistic: { C: 0.1, class_weight: null } # or balanced, or a weight by class such as { high: 3 }
  svm: { C: 1.0, gamma: scale, class_weight: null }
  knn: { n_neighbors: 7, class_weight: null }

backbones: # NAME or NAME@COMMIT on the Hugging Face hub, or a folder; a further entry gives a feature set of its name
  resnet50: microsoft/resnet-50@34c2154c194f829b11125337b98c8f5f9965ff19
  dinov2: facebook/dinov2-small@ed25f3a31f01632728cabb09d1542f84ab7b0056
dinov2_input: # in patches, which are 14 pixels wide in DINOv2
  colposcopy: { columns: 36, rows: 24 }
  cytology: { columns: 16, rows: 16 }
device: cpu # or cuda, for the pretrained networks
precision: float32 # or bfloat16, which is quicker where the processor or GPU has it

# Each paper's settings are the reading closest to its text. Its other `readings` change some of them.
glcm:
  wavelet: sym4
  wavelet_levels: 2
  radius: 2 # of the disc that opens and closes the nucleus
  otsu_classes: 3 # the nucleus is the darkest; or 2
  region: 50
  region_from: crop # about the nucleus; or resized, the whole segmented picture
  levels: 8
  angle: 0
  gamma: 6.0
  C: 1.0
  neighbours: 7
  cells_per_class: 60 # twice this many cells are drawn, half to train and half to test
  class_ratio: [55, 5] # negative to positive, in both halves
  draws: 200
  readings:
    table_1_counts:
      about: "49:11, as Table 1's rates imply"
      settings: { class_ratio: [49, 11], draws: 100 }
    figure_6b:
      about: "1:59, the k-NN's stated test set"
      settings: { class_ratio: [1, 59], draws: 100 }
    even:
      about: even classes
      settings: { class_ratio: [30, 30], draws: 100 }
    even_two_classes:
      about: even; nucleus from two Otsu classes
      settings: { class_ratio: [30, 30], otsu_classes: 2, draws: 100 }
    even_resized:
      about: even; segmented picture resized to the region
      settings: { class_ratio: [30, 30], region_from: resized, draws: 100 }

spectra:
  size: [640, 480] # photographs only; cells keep their size
  threshold: 3
  sub_images: 1000
  sub_image_side: 128
  hidden_layers: { lbp: 1, oc_lbp: 3, cs_ltp: 5, ics_ts: 3, ccr: 1 }
  images_per_type: 20
  draws: 20 # of the images, for the statistical classifier
  network_draws: { lbp: 2, oc_lbp: 3, cs_ltp: 5, ics_ts: 5, ccr: 2 } # and of the starting weights; 0 leaves one out
  batch_size: { lbp: null, oc_lbp: 1, cs_ltp: 1, ics_ts: 1, ccr: null } # as published; null is all the images
  network_inputs: standardised # or counts; as published
  as_published: { epochs: 20000, learning_rate: 0.00001 }
  ablation: { epochs: 2000, learning_rate: 0.0001 }
  leak_free:
    epochs: { lbp: 60, oc_lbp: 300, cs_ltp: 300, ics_ts: 300, ccr: 60 }
    learning_rate: 0.003
  readings:
    batches_of_ten:
      about: batches of 10
      settings:
        batch_size: { cs_ltp: 10, ics_ts: 10 }
        network_draws: &narrowest { lbp: 0, oc_lbp: 0, cs_ltp: 3, ics_ts: 3, ccr: 0 }
    full_batches:
      about: full batches
      settings: { batch_size: { cs_ltp: null, ics_ts: null }, network_draws: *narrowest }
    raw_counts:
      about: batches of 1; raw counts as inputs
      settings: { network_inputs: counts, network_draws: *narrowest }

ridgelet:
  enhancement: ahe # or global, or none
  window: 3
  prime: 257
  wavelet: db4
  wavelet_levels: 3
  directions: 4
  features_from: enhanced # or coefficients
  levels: 16
  moment_order: 4
  hidden_units: 32
  epochs: 100
  learning_rate: 0.01
  sigma: 3.0
  radius: 3
  morphology: opening # and the central region; or closing
  draws: 10 # of the two folds
  readings:
    window_15:
      about: AHE in a window of 15 pixels
      settings: { window: 15 }
    global:
      about: global equalisation
      settings: { enhancement: global }
    not_enhanced:
      about: no equalisation
      settings: { enhancement: none }
    from_coefficients:
      about: features of the ridgelet coefficients
      settings: { features_from: coefficients }
    closing:
      about: closing, and no region of interest
      settings: { morphology: closing }

anfis:
  reference: null # an image id; null takes the id with the lowest hash
  registration: translation # always applied; or gated, with turn and scale, above min_confidence
  min_confidence: 25.0
  cooccurrence: pairs # or picture, which takes the picture itself for the matrix
  levels: 256
  angle: 45
  trinary_threshold: 4
  rules: 4
  epochs: 20
  learning_rate: 0.05
  ridge: 1.0
  images: [35, 15] # negative and positive, for as_published
  scored_on: training # or others, as many other images
  draws: 200
  dark_threshold: 80
  radius: 2
  lesion: inner # the largest dark region off the frame; or all
  readings:
    weaker_penalty:
      about: a ridge penalty of 0.1
      settings: { ridge: 0.1 }
    gated:
      about: turn and scale too, at a strong peak only
      settings: { registration: gated }
    picture_as_matrix:
      about: the picture as the co-occurrence matrix
      settings: { cooccurrence: picture }
    all_dark_pixels:
      about: every dark pixel as the lesion
      settings: { lesion: all }
    other_images:
      about: scored on as many other images
      settings: { scored_on: others }

superposition:
  mode: frozen # or finetune
  side: 256
  mixes: null # all nine; or a list, such as [MR+OB+OR]
  averaging: folds # the mean of the folds' metrics; or pooled
  C: 0.1 # of the frozen mode's head
  epochs: 200 # this and the next three: finetune only
  batch_size: 40
  learning_rate: 0.0001
  bfloat16: false
  readings:
    pooled:
      about: the folds pooled
      settings: { averaging: pooled }

reference:
  enabled: true # also runs the general classifiers on DINOv2's embedding
  ablation: true
  steps: 200 # of each of the cell segmenter's networks

phantoms: # the generated data sets cell_phantoms and cervix_phantoms
  patients: 30
  images_per_patient: 2

sources: # where the public data sets are downloaded from, in the order tried
  herlev:
    - http://mde-lab.aegean.gr/images/stories/docs/smear2005.zip
    - https://github.com/jaychavhan10/cervical-cancer-/archive/82275f1b45265d06cea346b49d3ed8c0097efeea.zip
  annocerv:
    images: https://raw.githubusercontent.com/iclx/AnnoCerv/32bc813d471a536d38409f84ad93021d2937353e
    scores: https://raw.githubusercontent.com/iclx/AnnoCerv/50869011507e67af0f23be31348c745d2f2597cc
  sipakmed:
    url: https://www.cs.uoi.gr/~marina/SIPAKMED # holds im_CLASS.7z
    archives: # a download must have this size in bytes and this checksum
      Dyskeratotic:
        size: 1182980549
        sha256: a8768bc03c9e814063ff946b7ef7548067e16b760168267d2b12e95a66955cce
      Koilocytotic:
        size: 1290478065
        sha256: 653578e878e3cc63a8510cd7ec26d918637d9881e913e29a5bb205d0d9cfb70d
      Metaplastic:
        size: 1396480123
        sha256: 97f1badc5f606f127d2af0d18a008ebd41a2b60f44785cb332a6eaa33004d2af
      Parabasal:
        size: 548667699
        sha256: 13e9c29f016a5b83731e038cfe518671a7815df28836dee706acba6ecd2369a8
      Superficial-Intermediate:
        size: 762939737
        sha256: 3b73e406df14d60b1bd9c8ac3b01b594e70bb51ba32fb080141fc6a7f489a599
