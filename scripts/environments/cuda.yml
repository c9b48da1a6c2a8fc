# Open MPI's conda build needs CUDA 12, and that needs the GCC 14 of environment.yml.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libtorch=2.10.0=cuda129_mkl*
  - cuda-version=12.9
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-nvrtc-dev
  - cuda-nvtx-dev
  - libcublas-dev
  - libcusparse-dev
  - libcusolver-dev
