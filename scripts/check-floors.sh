#!/usr/bin/env bash
# Checks, from the current folder, that each module includes only modules on lower floors, and only its own libraries.
set -euo pipefail

# shellcheck disable=SC2016  # the dollars are awk's
find . -type f \( -path './src/*' -o -path './include/*' -o -path './jobs/*' \) \
  \( -name '*.[ch]pp' -o -name '*.cu*' \) -print0 | xargs -0 awk '
  BEGIN {
    count = split("base records|io ranks maths|text pieces config fetch|corpus inventory encoder store slurm|" \
                  "plan senses trends spaces|query induction|pipeline report eval|jobs", floors, "|")
    for (level = 1; level <= count; level++) {
      split(floors[level], names, " ")
      for (name in names) floor[names[name]] = level
    }
    owner["^boost/program_options"] = "jobs"
    owner["^(ATen|c10|torch|oneapi)/|^(cuda|cublas|mma|dnnl)"] = "encoder"
    owner["^(highfive/|hdf5|H5)"] = "store"
    owner["^curl/"] = "fetch"
    owner["^mpi[.]h"] = "ranks"
  }
  function fault(text) { print FILENAME ":" FNR ": " text; faults++ }
  FNR == 1 {
    module = FILENAME
    sub(/^\.\/(src\/|include\/sensedrift\/)?/, "", module)
    sub(/\/.*/, "", module)
    if (!(module in floor)) fault("the module " module " has no floor")
  }
  /^[ \t]*#[ \t]*include/ && module in floor {
    split($0, parts, /["<>]/)
    header = used = parts[2]
    is_public = sub(/^sensedrift\//, "", used)
    sub(/\/.*/, "", used)
    if (used == "..") fault("a path that goes up hides the module")
    if (used in floor && used != module) {
      if (floor[used] >= floor[module]) fault(module " may not include " used ", which is on no lower floor")
      else if (!is_public) fault(header " is private to " used)
    }
    for (pattern in owner) {
      if (header ~ pattern && owner[pattern] != module) fault("only " owner[pattern] " may include " header)
    }
  }
  END { exit faults > 0 }
' || exit 1
