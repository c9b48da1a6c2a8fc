#!/usr/bin/env bash
# usage: cluster.sh COMMAND...
# Runs the command on the login node of a Slurm cluster with two more hosts. All live in namespaces of their own, reach
# only each other, and end with the command. It needs root, and Debian's slurm-wlm, munge, libpmix-dev and iproute2.
set -euo pipefail

if [[ $$ != 1 ]]; then
  exec unshare --pid --fork --kill-child --mount-proc --net --uts --ipc "$0" "$@"
fi

hostname login
mount -t tmpfs -o mode=755 none /run
mkdir -p /run/cluster/{state,spool-node1,spool-node2}
cp "$(dirname "$0")"/*.conf /run/cluster
mknod /run/cluster/gpu0 c 1 3
mknod /run/cluster/gpu1 c 1 5
printf '%s\n' "127.0.0.1 localhost" "192.0.2.10 login" "192.0.2.1 node1" "192.0.2.2 node2" >/run/cluster/hosts
mount --bind /run/cluster/hosts /etc/hosts
export SLURM_CONF=/run/cluster/slurm.conf PATH=$PATH:/usr/sbin

ip link set lo up
ip link add switch up type bridge
ip address add 192.0.2.10/24 dev switch
mungekey --create --keyfile=/run/cluster/key
munged --force --socket=/run/cluster/munge --key-file=/run/cluster/key --pid-file=/run/cluster/munge.pid \
  --log-file=/run/cluster/munge.log --seed-file=/run/cluster/seed
slurmctld -c
for number in 1 2; do
  node=node$number
  ip netns add "$node"
  ip link add "$node" up master switch type veth peer name eth0 netns "$node"
  ip -n "$node" address add "192.0.2.$number/24" dev eth0
  ip -n "$node" link set lo up
  ip -n "$node" link set eth0 up
  nsenter "--net=/run/netns/$node" unshare --uts sh -c "hostname $node && slurmd -c"
done
until [[ $(sinfo --noheader --partition=work --format=%t) == idle ]]; do
  if ((SECONDS > 60)); then
    tail /run/cluster/*.log >&2
    exit 1
  fi
  sleep 0.2
done
"$@"
