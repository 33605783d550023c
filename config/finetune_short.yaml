# The superposition paper's fine-tuning for 2 cores without a GPU: three of its inputs, for 10 of its 200 epochs.
# snakemake superposition --cores 2 --configfile config/finetune_short.yaml
results_dir: results/finetune_short
use: [annocerv]
studies: [superposition]
reference: { enabled: false }
evaluation: { repeats: 1 }
superposition:
  mode: finetune
  mixes: [MR+OB+OR]
  epochs: 10
  bfloat16: true # quick where the processor has it (avx512_bf16 or amx_bf16), and very slow elsewhere
