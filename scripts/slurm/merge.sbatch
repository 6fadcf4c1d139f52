#!/usr/bin/env bash
# The last job: merge.sbatch PROGRAM FOLDER. It leaves FOLDER/merged.ledger, and FOLDER/count only
# if the total is whole and nothing contradicts it.
#
#SBATCH --job-name=nqueens-merge
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --open-mode=append
set -euo pipefail

program=$1 folder=$2
rm -f "$folder/count"
count=$("$program" merge "$folder"/shard-*.ledger --output "$folder/merged.ledger")
echo "$count" > "$folder/count"
