# Every study on generated phantoms, with small inputs and short schedules. The figures say nothing about real images.
use: [cell_phantoms, cervix_phantoms]
results_dir: results/demo
evaluation: { folds: 3, repeats: 1, inner_folds: 2, resamples: 300 }
glcm: { draws: 20 }
spectra:
  size: [192, 144]
  sub_image_side: 48
  as_published: { epochs: 300, learning_rate: 0.001 }
  ablation: { epochs: 50, learning_rate: 0.003 }
reference: { steps: 40, ablation: false }
superposition: { side: 64 }
dinov2_input:
  colposcopy: { columns: 8, rows: 6 }
  cytology: { columns: 6, rows: 6 }
