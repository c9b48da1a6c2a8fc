#!/usr/bin/env bash
# usage: lint.sh BUILD_FOLDER CACHE_FOLDER. `./run lint` calls it with the tools on the PATH.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
build=$1 passed=$2
mkdir -p "$passed"

files() { git ls-files --cached --others --exclude-standard -z "$@"; }

echo "floors"
scripts/check-floors.sh
echo "clang-format"
files '*.cpp' '*.hpp' '*.cu' '*.cuh' | xargs -0 clang-format --dry-run --Werror
echo "shellcheck"
files '*.sh' '*.sbatch' run .ci/run | xargs -0 shellcheck --external-sources
echo "ruff and mypy"
ruff check --quiet --no-cache
ruff format --quiet --no-cache --diff
mypy --python-version 3.12 --strict --ignore-missing-imports --cache-dir "$passed/mypy" tests/bench
echo "biome and tsc"
biome ci --error-on-warnings
tsc --project web

echo "clang-tidy"
compiler=$build/environment/bin/g++
gcc_folder=$(dirname "$("$compiler" -print-libgcc-file-name)")
headers=("--sysroot=$("$compiler" -print-sysroot)")
for folder in "$gcc_folder"/include/c++{,/"$("$compiler" -dumpmachine)"} "$build/environment/include"; do
  headers+=("-isystem$folder")
done
# Parsing the same headers again and the analyser's deep mode would each take a third of the time.
tidy=(clang-tidy --quiet "${headers[@]/#/--extra-arg=}" --extra-arg={-Xclang,-analyzer-config,-Xclang,mode=shallow})
alike=(-O3 -fPIC -pthread -fno-openmp -DNDEBUG -DFMT_SHARED)
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
precompile() {
  clang-22 "${headers[@]}" "${alike[@]}" -std=c++23 -fpch-instantiate-templates -xc++-header scripts/lint-headers.hpp "$@"
}
precompile -o "$scratch/code.pch" &
precompile -o "$scratch/tests.pch" -DFOR_TESTS
wait
# A file is checked again only if it, a header, the checks or the build have changed since it passed.
shared=$({
  readlink "$build/environment"
  type -P clang-tidy
  files '*.hpp' '*.cuh' '*.clang-tidy' '*.cmake' '*CMakeLists.txt' scripts/lint.sh | xargs -0 sha256sum
} | sha256sum)

check() {
  local file=$1 mark output
  shift
  mark=$passed/$(cat - "$file" <<<"$shared $file" | sha256sum | cut -c1-32)
  [[ -e $mark ]] && return
  if output=$("${tidy[@]}" "$file" "$@" 2>&1); then touch "$mark"; else
    echo "$output"
    touch "$failed"
  fi
}

failed=$scratch/failed
while read -r -d '' file; do
  while (($(jobs -rp | wc -l) >= $(nproc))); do wait -n; done
  if grep -qF "/$file\"" "$build/compile_commands.json"; then
    parsed=code
    [[ $file != tests/* ]] || parsed=tests
    check "$file" -p "$build" "${alike[@]/#/--extra-arg=}" --extra-arg={-include-pch,"$scratch/$parsed.pch"} &
  else
    echo "$file is not built here (it needs nvcc), so it is not checked"
  fi
done < <(files '*.cpp')
wait
nvcc=$(sed -n 's/^CMAKE_CUDA_COMPILER:[A-Z]*=//p' "$build/CMakeCache.txt")
if [[ -x $nvcc ]]; then
  while read -r -d '' file; do
    check "$file" -- -xcuda "--cuda-path=${nvcc%/bin/nvcc}" --cuda-host-only -Wno-unknown-cuda-version -std=c++20 -Isrc
  done < <(files '*.cu')
fi
[[ ! -e $failed ]] || exit 1
echo "all clean"
