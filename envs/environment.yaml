# What the jobs need, for `snakemake --sdm conda`. Snakemake itself runs outside this environment.
name: cervibench
channels:
  - conda-forge
dependencies:
  - python =3.14
  - beautifulsoup4 >=4.13
  - huggingface_hub >=1
  - jinja2 >=3.1
  - lazy-loader >=0.4
  - markdown-it-py >=3
  - matplotlib-base >=3.11
  - numba >=0.62
  - numpy >=2.2
  - openpyxl >=3.1
  - pandas >=3
  - pillow >=11
  - py-opencv >=4.12
  - pyarrow >=18
  - pydantic >=2.10
  - pydicom >=3
  - python-docx >=1.2
  - pyyaml >=6
  - requests >=2.32
  - safetensors >=0.5
  - scikit-learn >=1.8
  - scipy >=1.15
  - skops >=0.13
  - tqdm >=4.66
  - transformers >=5,<6
  - urllib3 >=2
  - pip
  - pip:
      - openvino >=2026.5
      - pillow-heif >=1
      - pywavelets >=1.8
      - torch >=2.11
      - py7zr >=1.1.3
      - pycocotools >=2.0.8
