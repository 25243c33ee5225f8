#!/usr/bin/env bash
# Usage: local-slurm.sh COMMAND...
# Runs COMMAND with a one-node Slurm of its own, on loopback. Needs Debian's slurm-wlm and munge.
set -euo pipefail
PATH=$PATH:/usr/sbin

for program in munged mungekey slurmctld slurmd sbatch; do
  command -v $program >/dev/null || { echo "no $program; apt-get install slurm-wlm munge" >&2 && exit 1; }
done
# The daemons listen on the host name's address. If that is not loopback, they get a name that is, which takes root.
if ! getent ahostsv4 "$(hostname)" | grep '^127\.' >/dev/null; then
  exec unshare --uts bash -c 'hostname localhost && exec "$@"' - "$0" "$@"
fi

state=$(mktemp -d)
chmod 711 "$state"
daemons=()
stop() {
  kill "${daemons[@]}" 2>/dev/null || true
  wait
  rm -rf "$state"
}
trap stop EXIT

host=$(hostname -s)
port=${SLURM_PORT:-16817}
export SLURM_CONF=$state/slurm.conf
mkdir -m 700 "$state"/{key,controller,node}
cat >"$SLURM_CONF" <<EOF
ClusterName=local
SlurmctldHost=$host($(hostname))
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=$host NodeAddr=$(hostname) CPUs=$(nproc)
PartitionName=local Nodes=$host Default=YES
EOF

start() {
  "$@" >>"$state/log" 2>&1 &
  daemons+=($!)
}
await() {
  for _ in $(seq 150); do "$@" && return || sleep 0.2; done
  cat "$state/log" >&2
  echo "Slurm did not start" >&2
  exit 1
}
is_idle() { [ "$(timeout 2 sinfo -h -o %t 2>/dev/null)" = idle ]; }

mungekey --keyfile "$state/key/munge.key"
start munged --foreground --key-file "$state/key/munge.key" --socket "$state/munge.socket" \
  --pid-file "$state/munged.pid" --seed-file "$state/key/seed"
await test -S "$state/munge.socket"
start slurmctld -D
start slurmd -D
await is_idle

"$@"
