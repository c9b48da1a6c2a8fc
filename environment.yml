# What builds and tests sensedrift. `./run` adds libtorch: scripts/environments/cpu.yml or cuda.yml.
# Each is the newest release, but for fmt and OpenSSL, which libtorch and other packages hold back.
name: sensedrift
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gcc=16.2.0
  - gxx=16.2.0
  - sysroot_linux-64=2.28
  - cmake=4.4.4
  - ninja=1.13.2
  - pkg-config=0.29.2
  - ccache=4.14
  - openmpi=5.0.11
  - hdf5=2.2.0=nompi*
  - highfive=3.3.0
  - onednn=3.13.4=omp*
  - libhwy=1.4.0
  - eigen=5.0.1
  - libboost-devel=1.91.0
  - icu=78.3
  - libarchive=3.8.9
  - libcurl=8.23.0
  - openssl=3.6
  - expat=2.8
  - nlohmann_json=3.12.0
  - tomlplusplus=3.3.0
  - fmt=12.1.0
  - indicators=2.3
  - xxhash=0.8.3
  - libdeflate=1.26
  - gtest=1.18.0
