#!/usr/bin/env bash
# The last job: merge.sbatch PROGRAM FOLDER. It leaves FOLDER/merged.ledger and FOLDER/report, and
# FOLDER/count only if the total is whole and nothing contradicts it.
#
#SBATCH --job-name=nqueens-merge
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --open-mode=append
set -uo pipefail
shopt -s nullglob

program=$1 folder=$2
merged=$folder/merged.ledger

# A second merge waits its turn, where the file system has locks.
exec 9>> "$folder/.merge.lock" && flock 9

count=$("$program" merge "$folder"/{shard,audit}-*.ledger --output "$merged")
status=$?
(cd "$folder" && "$program" status {shard,audit,merged}*.ledger > .report 2> /dev/null)
if [[ -s $folder/.report ]]; then mv "$folder/.report" "$folder/report"; fi
if ((status == 0)); then
  echo "$count" > "$folder/.count" && mv "$folder/.count" "$folder/count"
  exit
fi
# An earlier count goes only if the ledgers speak against it. Exit 3 may also be an interruption.
lacks_units() { [[ $("$program" merge --json "$merged" 2> /dev/null) == *'"complete":false'* ]]; }
if ((status == 1)) || { ((status == 3)) && lacks_units; }; then rm -f "$folder/count"; fi
exit "$status"
