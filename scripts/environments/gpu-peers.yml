# For `./run bench --gpu`, which adds tests/bench/gpu-requirements.txt.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
