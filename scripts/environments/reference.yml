# The independent implementations that tests and benchmarks compare with. Tokenizers holds Python and PyTorch back.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pytorch=2.13.0=cpu_mkl*
  - transformers=5.17.0
  - tokenizers=0.23.3
  - gensim=4.4.0
  - h5py=3.16.0
  - openpyxl=3.1
  - xlsxwriter=3.2
  - odfpy=1.4
  - pandas=3.0
  - playwright-python=1.58
  - pip
