# Just enough to fetch the demo's corpus. Removed afterwards.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
