# shellcheck shell=bash
# For the scripts of tests.

# await CONDITION: fails if that line of bash is not true within three minutes.
await() {
  local deadline=$((SECONDS + 180))
  until eval "$1" &>/dev/null; do
    if ((SECONDS > deadline)); then
      echo "this never happened: $1" >&2
      return 1
    fi
    sleep 0.05
  done
}

# await_block RUN
await_block() { await "ls $1/blocks/*/*/*.h5"; }

# block_shard RUN: turns its last shard into a pipe, which holds up its reader until restore_shard.
block_shard() {
  blocked=$(find "$1/text" -name '*.h5' | sort | tail -1)
  mv "$blocked" blocked.h5
  mkfifo "$blocked"
}

restore_shard() { mv blocked.h5 "$blocked"; }

# rank_of PATTERN: the processes of those ranks, in a job under mpirun that was started from this folder.
rank_of() {
  local process
  for process in $(pgrep -x sensedrift); do
    if [[ $(readlink "/proc/$process/cwd") == "$PWD" ]] &&
      grep -qxz "OMPI_COMM_WORLD_RANK=$1" "/proc/$process/environ"; then echo "$process"; fi
  done
}
