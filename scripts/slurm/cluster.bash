#!/usr/bin/env bash
# Gives the script that sources it a real one-node Slurm cluster. That lives in a temporary folder
# and in namespaces of its own, so it has no network but loopback, and all of it ends with the script.
#
# Needs root, a build, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
NQUEENS=$(realpath -m "${NQUEENS:-$here/../../build/bin/nqueens}")
export NQUEENS

fail() {
  echo "$0: $1" >&2
  exit 1
}

if [[ -z ${NQUEENS_IN_CLUSTER:-} ]]; then
  for tool in "$NQUEENS" munged slurmctld slurmd sbatch ip unshare; do
    command -v "$tool" > /dev/null || fail "$tool is missing"
  done
  ((EUID == 0)) || fail "run it as root"
  NQUEENS_IN_CLUSTER=1 exec unshare --net --uts --pid --fork --kill-child --mount-proc "$0" "$@"
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod 755 "$work"
cd "$work"

# await WHAT COMMAND...: gives the command $patience seconds to succeed.
await() {
  local deadline=$((SECONDS + ${patience:-180}))
  until "${@:2}" > /dev/null 2>&1; do
    if ((SECONDS > deadline)); then
      tail -n 20 ./*.log ./*/*.log >&2 || true
      fail "gave up waiting for $1"
    fi
    sleep 0.1
  done
}

start_cluster() {
  hostname localhost
  ip link set lo up
  ip address add 127.0.0.2/8 dev lo # Slurm resolves no name while 127.0.0.1 is the only address
  mkdir state spool
  export SLURM_CONF=$work/slurm.conf
  cat > "$SLURM_CONF" << END
ClusterName=trial
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,batch_sched_delay=0
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=4096
PartitionName=trial Nodes=localhost Default=YES State=UP
END
  (umask 077 && head -c 128 /dev/urandom > munge.key)
  munged --foreground --key-file="$work/munge.key" --socket="$work/munge.socket" \
    --pid-file="$work/munged.pid" --seed-file="$work/munged.seed" > munged.log 2>&1 &
  await munge test -S munge.socket
  slurmctld -D > slurmctld.log 2>&1 &
  slurmd -D > slurmd.log 2>&1 &
  await "the node" node_is_idle
}

node_is_idle() { [[ $(sinfo --noheader --format=%t) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
# tasks JOB STATE: a line for each task of the job in that state.
tasks() { squeue --noheader --array --jobs="$1" --states="$2" --format=%i; }
is_pending() { [[ -n $(tasks "$1" PENDING) ]]; }
has_records() { (($(cat "$1"/*.ledger | grep -c '^unit ') >= $2)); } # FOLDER LEAST
has_workers() { (($(find "$1" -name '*.claim' | wc -l) >= $2)); }
restart() { # TASK
  await "the requeue" is_pending "$1"
  sleep 2 # Slurm fails a job that starts in the second in which its credential was revoked
  scontrol update JobId="$1" StartTime=now # a requeued job would wait for two minutes
}

kill_count() { # TASK
  local pid job
  job=$(squeue --noheader --jobs="$1" --format=%A)
  for pid in $(scontrol listpids "$job" | awk 'NR > 1 { print $1 }'); do
    if [[ $(readlink "/proc/$pid/exe") == "$(realpath "$NQUEENS")" ]]; then kill -KILL "$pid"; fi
  done
}

start_cluster
