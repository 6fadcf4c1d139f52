#!/usr/bin/env bash
# One task of the array, which is one worker: task.sbatch PROGRAM FOLDER count|audit ARGUMENT...
#
# Slurm requeues it after a node's failure, and after a preemption if its PreemptMode says so. It
# requeues itself when its time is nearly up, and when the worker is stopped or killed. Else it ends
# by writing FOLDER/report, and FOLDER/count if the total is whole and nothing contradicts it.
#
#SBATCH --job-name=nqueens
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@60
set -uo pipefail

program=$1 folder=$2
shift 2
[[ $1 == audit ]] || set -- "$@" --campaign "$folder"
if [[ -n ${SLURM_CPUS_PER_TASK:-} && ! " $*" =~ \ (-t|--threads) ]]; then
  set -- "$@" --threads "$SLURM_CPUS_PER_TASK"
fi

# In milliseconds, by the workers of this node: units, and the parts of an audit. Parts that only
# fill a time limit have no `chosen`, and are left out, or each requeue would start that time anew.
recorded_work() {
  grep -hsaE '^unit |^run .* chosen=.* part=' "$folder"/*-"$HOSTNAME"-*.ledger |
    LC_ALL=C awk '$1 == "unit" && NF == 5 { sum += $4 }
      $1 == "run" && sub(/.* seconds=/, "") { sum += $1 }
      END { printf "%.0f", 1000 * sum }'
}

board_in() { sed -En 's/^(The [0-9]+ x [0-9]+ board.*) has (a|no) count.*/\1/p' | head -n 1; }

# Whether `count` and `report` are absent, or such as this campaign would leave.
are_ours() { # NEW-REPORT
  local old new
  [[ ! -s count || $(< count) =~ ^[0-9]+$ ]] || return
  [[ -s report ]] || return 0
  old=$(board_in < report) new=$(board_in <<< "$1")
  grep -q '^Plan .* of the solver' report && [[ -z $old || -z $new || $old == "$new" ]]
}

replace() { echo "$2" > ".$1-$HOSTNAME-$$" && mv ".$1-$HOSTNAME-$$" "$1"; }

publish() {
  local report count had_count=false
  cd "$folder" || return
  [[ ! -e count ]] || had_count=true # one that appears from now on knows more than we do
  report=$("$program" status . 2> /dev/null)
  [[ -n $report ]] || return
  if ! are_ours "$report"; then
    echo "$folder has a file count or report that is not this campaign's, so both are left" >&2
    return 2
  fi
  replace report "$report" || return
  if count=$("$program" merge --quiet .); then
    replace count "$count"
  elif (($? == 1)) || { $had_count && [[ $report != *' has a count of '* ]]; }; then
    rm -f count
  fi
}

before=$(recorded_work)
"$program" "$@" &
worker=$!
# SIGTERM is Slurm's own doing: a cancelled task must stay so, and a preempted one is left to it.
# SIGINT is someone's wish too, and must be passed on, since a command in the background ignores it.
ended_by_slurm=false
trap 'ended_by_slurm=true; kill -TERM "$worker"' TERM INT
trap 'kill -TERM "$worker"' USR1
while kill -0 "$worker" 2> /dev/null; do wait "$worker"; done # a trap ends a wait early
wait "$worker"
status=$?
if $ended_by_slurm || ((status == 2)); then exit "$status"; fi

if ((status == 3 || status > 128)); then
  # Many units are nearly empty, so even a hopeless run finishes some. Their time tells it apart.
  kept=$(($(recorded_work) - before))
  if ((kept > 100 * (SECONDS + 1))); then
    # Not SLURM_JOB_ID: that of the last task names the whole array.
    scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
    exit "$status"
  fi
  echo "not requeued: this run kept $kept ms of work in $SECONDS s; give it more time or memory" >&2
fi
publish || ((status != 0)) || status=2
exit "$status"
