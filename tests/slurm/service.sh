#!/usr/bin/env bash
# Usage: tests/slurm/service.sh FOLDER
# Runs a real Slurm cluster until standard input closes. It needs root.
#
# The hosts `head`, `node1`, `node2` and `node3` each have their own network, processes and name,
# and are joined by a bridge that leads nowhere else. They share all files but FOLDER/local.
# Once jobs can run, it prints the id of the head's first process, for `nsenter`. On the head, the
# link to a node has the node's name, and FOLDER/NODE.pid holds a process whose death is the node's.
set -euo pipefail

folder=$(realpath "$1")
export SLURM_CONF=$folder/slurm.conf
nodes=(1 2 3)

become() {
  hostname "$1"
  mount -t proc proc /proc
  mount -t tmpfs tmpfs "$folder/local"
  ip link set lo up
}

configure() {
  mkdir -p "$folder"/{local,log,spool,state}
  mungekey --create --keyfile "$folder/munge.key"
  printf '127.0.0.1 localhost\n192.0.2.100 head\n' >"$folder/hosts"
  cat >"$SLURM_CONF" <<END
ClusterName=hibana
SlurmctldHost=head
SlurmUser=root
AuthInfo=socket=$folder/munge.socket
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool/%n
SlurmctldPidFile=$folder/state/head.pid
SlurmdPidFile=$folder/state/%n.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
KillWait=2
NodeName=node[1-3] CPUs=2 RealMemory=2048
PartitionName=main Nodes=ALL Default=YES
PartitionName=small Nodes=node3
PartitionName=closed Nodes=ALL State=DOWN
END
  for n in "${nodes[@]}"; do echo "192.0.2.$n node$n"; done >>"$folder/hosts"
}

run_node() {
  become "node$1"
  ip link add eth0 type veth peer name "node$1" netns "/proc/self/fd/3"
  ip address add "192.0.2.$1/24" dev eth0
  ip link set eth0 up
  until [[ -e $folder/wired ]]; do sleep 0.02; done
  slurmd -D -N "node$1" 3<&- &
  wait
}

# It is the first process of all the hosts, so the kernel ends them when it ends.
run_head() {
  local outer_id n
  read -r outer_id _ </proc/self/stat
  become head
  mount --bind "$folder/hosts" /etc/hosts
  ip link add name switch type bridge
  ip address add 192.0.2.100/24 dev switch
  ip link set switch up
  munged --force --socket "$folder/munge.socket" --key-file "$folder/munge.key" \
    --pid-file "$folder/state/munged.pid" --seed-file "$folder/state/munged.seed" \
    --log-file "$folder/log/munged" >&2
  slurmctld -D &>"$folder/log/head" &
  for n in "${nodes[@]}"; do
    unshare --net --mount --uts --pid --kill-child "$0" "$folder" node "$n" \
      3</proc/self/ns/net &>"$folder/log/node$n" &
    echo $! >"$folder/node$n.pid"
  done
  for n in "${nodes[@]}"; do
    patiently ip link set dev "node$n" master switch up
  done
  touch "$folder/wired"
  patiently all_nodes_are_idle
  echo "$outer_id"
  read -r _ || true
}

all_nodes_are_idle() { [[ $(sinfo -h -p main -t idle -o %D) == "${#nodes[@]}" ]]; }

patiently() {
  until "$@" 2>/dev/null; do
    ((SECONDS < 60)) || { tail "$folder"/log/* >&2 && exit 1; }
    sleep 0.05
  done
}

case ${2:-} in
  head) run_head ;;
  node) run_node "$3" ;;
  *) configure && exec unshare --net --mount --uts --pid --kill-child "$0" "$folder" head ;;
esac
