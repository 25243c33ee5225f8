#!/usr/bin/env bash
# Usage: submit.sh EXEMPLARS QUERIES FOLDER [SHARDS]
# Searches as a job array, and waits for FOLDER/neighbours.npz. `earshot` must be on the PATH.
set -euo pipefail
here=$(dirname "$0") folder=$3 shards=${4:-4}
mkdir -p "$folder"

array=$(sbatch --parsable --array="1-$shards" --output="$folder/search.%a.log" "$here/search.sbatch" "$1" "$2" "$folder" "$shards")
sbatch --wait --dependency="afterok:${array%%;*}" --kill-on-invalid-dep=yes --output="$folder/merge.log" "$here/merge.sbatch" "$folder"
