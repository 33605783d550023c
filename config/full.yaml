# The superposition paper's whole schedule (11 inputs × 5 folds × 200 epochs of fine-tuning). Needs a GPU.
results_dir: results/full
device: cuda
evaluation: { repeats: 1 }
superposition: { mode: finetune, bfloat16: true }
