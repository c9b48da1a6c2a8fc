# The newest mypy is built only for this Python.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=22.1.0
  - clang-22=22.1.0
  - shellcheck=0.11.0
  - python=3.11
  - numpy=2.4
  - ruff=0.16.9
  - mypy=2.3.0
  - typescript=5.9.3
  - biome=2.4.10
