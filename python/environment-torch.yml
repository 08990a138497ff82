# What patience_gym.pytorch, patience_gym.sb3 and their checks need. "python/conda.sh torch" installs it.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - gymnasium>=1.1
  - pytorch-cpu
  - stable-baselines3
  - pytest
  - mypy
  - pip
  - hatchling
