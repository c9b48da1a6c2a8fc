# Without a GPU, libtorch only serves the tests, which run the GPU backend on CPU tensors.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libtorch=2.14.1=cpu_mkl*
