# Every study on generated phantoms, with small inputs, short schedules and few readings.
# The figures say nothing about real images.
use: [cell_phantoms, cervix_phantoms]
results_dir: results/demo
evaluation: { folds: 3, repeats: 1, inner_folds: 2, resamples: 300 }
glcm:
  draws: 20
  cells_per_class: 12
  readings: { table_1_counts: null, figure_6b: null, even_two_classes: null, even_resized: null, even: { settings: { draws: 20 } } }
ridgelet:
  draws: 3
  readings: { window_15: null, global: null, from_coefficients: null, closing: null }
anfis:
  draws: 20
  images: [14, 6]
  readings: { weaker_penalty: null, gated: null, picture_as_matrix: null, all_dark_pixels: null }
spectra:
  size: [192, 144]
  sub_image_side: 48
  readings: { batches_of_ten: null, raw_counts: null }
  as_published: { epochs: 300, learning_rate: 0.001 }
  ablation: { epochs: 50, learning_rate: 0.003 }
reference: { steps: 40, ablation: false }
superposition: { side: 64 }
dinov2_input:
  colposcopy: { columns: 8, rows: 6 }
  cytology: { columns: 6, rows: 6 }
