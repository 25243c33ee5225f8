#!/usr/bin/env bash
#SBATCH --job-name=earshot-merge
earshot merge "$1"/part.*.npz -o "$1/neighbours.npz"
