# The newest libtorch that conda-forge builds for CUDA. Its Open MPI needs CUDA 12.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libtorch=2.10.0=cuda129_mkl*
  - cuda-version=12.9
