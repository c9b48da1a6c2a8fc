# The independent implementations that tests and benchmarks compare with.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pytorch=2.10.0=cpu_mkl*
  - transformers=5.17.0
  - tokenizers=0.23.3
  - gensim=4.4.0
  - h5py=3.16.0
  - openpyxl=3.1
  - xlsxwriter=3.2
  - odfpy=1.4
  - pip
