#!/usr/bin/env bash
# One task of the array: indexes its shard of the exemplars, and searches it with every query.
#SBATCH --job-name=earshot-search
#SBATCH --cpus-per-task=1
set -euo pipefail
exemplars=$1 queries=$2 folder=$3 shards=$4
i=$SLURM_ARRAY_TASK_ID

# Not SLURM_ARRAY_TASK_COUNT, which would be 1 when `--array=3` runs one shard again.
earshot index "$exemplars" --shard "$i/$shards" -o "$folder/shard.$i.earshot"
earshot search "$folder/shard.$i.earshot" "$queries" -k 20 --threads "$SLURM_CPUS_PER_TASK" -o "$folder/part.$i.npz"
