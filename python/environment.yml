# What the Python package's checks need. python/conda.sh installs it.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - numpy
  - libblas=*=*openblas
  - gymnasium>=1.1
  - ray-default
  - safetensors
  - tensorboard
  - psutil
  - pytest
  - mypy
  - ruff
  - pip
  - hatchling
