#!/bin/sh
# Makes a Redis Cluster of the nodes given as host:port, half of them replicas. Once it exists, tells it the nodes'
# addresses instead: it remembers the old ones, and cannot find itself again after all its pods have moved.
set -eu

ask_first() { redis-cli -e -h "${first%:*}" -p "${first##*:}" "$@"; }
first=$1

addresses=
for node in "$@"; do
  ip=$(getent ahosts "${node%:*}" | awk 'NR == 1 { print $1 }')
  addresses="$addresses ${ip:?$node has no address yet}:${node##*:}"
done

if ask_first cluster info | grep -q '^cluster_slots_assigned:0'; then
  # shellcheck disable=SC2086
  redis-cli --cluster create $addresses --cluster-replicas 1 --cluster-yes
else
  for address in $addresses; do ask_first cluster meet "${address%:*}" "${address##*:}"; done
fi
