#!/usr/bin/env bash
# One task of the array: shard.sbatch PROGRAM FOLDER SHARDS COUNT-ARGUMENT...
#
# Slurm requeues it after a preemption or a node's failure. It requeues itself when its time is
# nearly up, and when the count is stopped or killed. Each start resumes the shard's ledger.
#
#SBATCH --job-name=nqueens
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@60
set -uo pipefail

program=$1 folder=$2 shards=$3
shift 3
ledger=$folder/shard-$SLURM_ARRAY_TASK_ID-of-$shards.ledger
threads=()
if [[ -n ${SLURM_CPUS_PER_TASK:-} && ! " $*" =~ \ (-t|--threads) ]]; then
  threads=(--threads "$SLURM_CPUS_PER_TASK")
fi

records() { grep -sc '^unit ' "$ledger" || true; }
before=$(records)

"$program" count "$@" "${threads[@]}" --ledger "$ledger" --shard "$SLURM_ARRAY_TASK_ID/$shards" &
count=$!
# SIGTERM is Slurm's own doing: a cancelled task must stay so, and a preempted one is requeued.
ended_by_slurm=false
trap 'ended_by_slurm=true; kill -TERM "$count"' TERM
trap 'kill -TERM "$count"' USR1
while kill -0 "$count" 2> /dev/null; do wait "$count"; done # a trap ends a wait early
wait "$count"
status=$?

if ((status == 3 || status > 128)) && ! $ended_by_slurm; then
  if (($(records) + 0 > before + 0)); then
    scontrol requeue "$SLURM_JOB_ID"
  else
    echo "not requeued: this run finished no unit; give it more time or memory" >&2
  fi
fi
exit "$status"
