# The conda package, for CPUs. `./run package` builds it, with the versions of environment.yml.
package:
  name: sensedrift
  version: ${{ env.get("SENSEDRIFT_VERSION") }}

source:
  path: ..

build:
  script:
    env:
      INVENTORY: ${{ env.get("SENSEDRIFT_INVENTORY") }}
      LEMMAS: ${{ env.get("SENSEDRIFT_LEMMAS") }}
    content:
      - cmake $CMAKE_ARGS -S . -B package -G Ninja -DBUILD_TESTING=OFF -DCMAKE_CUDA_COMPILER=NOTFOUND
        -DSENSEDRIFT_INVENTORY="$INVENTORY" -DSENSEDRIFT_LEMMAS="$LEMMAS"
      - cmake --build package --parallel "$CPU_COUNT"
      - cmake --install package --strip

requirements:
  build:
    - gcc_linux-64 ${{ gcc }}.*
    - gxx_linux-64 ${{ gxx }}.*
    - sysroot_linux-64
    - cmake
    - ninja
    - pkg-config
  host:
    - openmpi
    - hdf5
    - highfive
    - onednn
    - libhwy
    - eigen
    - libboost-devel
    - icu
    - libarchive
    - libcurl
    - openssl
    - expat
    - nlohmann_json
    - tomlplusplus
    - fmt
    - indicators
    - xxhash
    - libdeflate
  run:
    - ${{ pin_compatible("onednn", upper_bound="x.x") }}

tests:
  - script:
      - printf 'The bank of the river.' >1850.txt
      - sensedrift read 1850.txt | grep river

about:
  summary: Finds which words changed their meaning in a dated corpus, when and how
  license: MIT
  license_file: LICENSE
