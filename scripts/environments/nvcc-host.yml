# No nvcc takes GCC 16 as its host compiler, so the kernels alone are built with this one.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx=14.4.0
  - sysroot_linux-64=2.28
