# The independent implementations that tests and benchmarks compare with.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pytorch=2.10.0=cpu_mkl*
  - transformers
  - h5py
  - pip
