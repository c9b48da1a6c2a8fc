# The toolkit for cuda.yml. It goes into one environment with nvcc-host.yml.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cuda-version=12.9
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-nvrtc-dev
  - cuda-nvtx-dev
  - libcublas-dev
  - libcusparse-dev
  - libcusolver-dev
