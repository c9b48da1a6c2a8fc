# What `./run bench --gpu` compares with.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pytorch=2.10.0=cuda129_mkl*
  - transformers=5.17.0
  - h5py=3.16.0
