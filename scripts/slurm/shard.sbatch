#!/usr/bin/env bash
# One task of the array: shard.sbatch PROGRAM FOLDER SHARDS [audit] ARGUMENT...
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
command=count kind=shard
if [[ $1 == audit ]]; then
  command=audit kind=audit
  shift
fi
ledger=$folder/$kind-$SLURM_ARRAY_TASK_ID-of-$shards.ledger
threads=()
if [[ -n ${SLURM_CPUS_PER_TASK:-} && ! " $*" =~ \ (-t|--threads) ]]; then
  threads=(--threads "$SLURM_CPUS_PER_TASK")
fi

# Both in milliseconds.
now() { date +%s%3N; }
recorded_work() {
  grep -sa '^unit ' "$ledger" | LC_ALL=C awk 'NF == 5 { sum += $4 } END { printf "%.0f", 1000 * sum }'
}
before=$(recorded_work) start=$(now)

"$program" "$command" "$@" "${threads[@]}" --ledger "$ledger" --shard "$SLURM_ARRAY_TASK_ID/$shards" &
count=$!
# SIGTERM is Slurm's own doing: a cancelled task must stay so, and a preempted one is requeued.
ended_by_slurm=false
trap 'ended_by_slurm=true; kill -TERM "$count"' TERM
trap 'kill -TERM "$count"' USR1
while kill -0 "$count" 2> /dev/null; do wait "$count"; done # a trap ends a wait early
wait "$count"
status=$?

if ((status == 3 || status > 128)) && ! $ended_by_slurm; then
  # Many units are nearly empty, so even a hopeless run finishes some. Their time tells it apart.
  took=$(($(now) - start))
  kept=$(($(recorded_work) - before))
  if ((10 * kept > took)); then
    # Not SLURM_JOB_ID: that of the last task names the whole array.
    scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
  else
    echo "not requeued: this run kept $kept ms of work in $took ms; give it more time or memory" >&2
  fi
fi
exit "$status"
