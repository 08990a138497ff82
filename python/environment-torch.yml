# What the examples need. "python/conda.sh torch" installs it.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - gymnasium>=1.1
  - pytorch-cpu
  - stable-baselines3
  - mypy
  - pip
  - hatchling
