# shellcheck shell=bash
# Makes the conda-forge environments. Sourced by ./run, which sets $root and $cache.
: "${root:?}" "${cache:?}"

micromamba_version=2.9.0-0

say() { printf '==> %s\n' "$*" >&2; }
fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

# Takes micromamba from its makers' release, and checks it against the digest published beside it.
download_micromamba() {
  local target=$1 expected actual
  local release=${SENSEDRIFT_MICROMAMBA_RELEASES:-https://github.com/mamba-org/micromamba-releases/releases/download}
  local address=$release/$micromamba_version/micromamba-linux-64
  say "Downloading micromamba $micromamba_version"
  mkdir -p "$(dirname "$target")"
  if ! curl -fL --progress-bar -o "$target.part" "$address" || ! expected=$(curl -fsSL "$address.sha256"); then
    fail "cannot download $address. Install micromamba, mamba or conda, and run this again."
  fi
  actual=$(sha256sum "$target.part")
  if [[ ${actual:0:64} != "${expected:0:64}" ]]; then
    rm -f "$target.part"
    fail "the download of $address is damaged. Run this again."
  fi
  chmod +x "$target.part"
  mv "$target.part" "$target"
}

package_manager() {
  local name own=$cache/bin/micromamba-$micromamba_version
  for name in micromamba mamba conda; do
    if type -P "$name"; then return; fi
  done
  [[ -x $own ]] || download_micromamba "$own"
  echo "$own"
}

# create_prefix FOLDER ARGUMENT...: the same call for micromamba, mamba and conda.
create_prefix() {
  local folder=$1 manager
  shift
  manager=$(package_manager) || exit
  rm -rf "$folder"
  "$manager" create --yes --prefix "$folder" --override-channels --channel conda-forge "$@" >&2
}

# environment NAME FILE...: prints the folder of the environment that the files describe, made if missing.
environment() {
  local name=$1 folder specs
  shift
  mapfile -t specs < <(awk '/^[a-z]/ { wanted = /^dependencies:/ } wanted && $1 == "-" { print $2 }' "$@")
  folder=$cache/environments/$name-$(printf '%s\n' "${specs[@]}" | sha256sum | cut -c1-8)
  if [[ ! -e $folder/.complete ]]; then
    say "Installing the $name environment into $folder"
    create_prefix "$folder" "${specs[@]}" || exit
    touch "$folder/.complete"
  fi
  echo "$folder"
}
