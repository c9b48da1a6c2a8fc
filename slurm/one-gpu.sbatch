#!/bin/bash
# A whole run on one GPU, with no MPI: sbatch one-gpu.sbatch CONFIG.toml [OPTION...]
#SBATCH --job-name=sensedrift
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=8
#SBATCH --mem=16G
#SBATCH --time=4:00:00
#SBATCH --signal=B:USR1@180
#SBATCH --requeue
#SBATCH --open-mode=append

# With exec, the signal before the time limit reaches the program.
exec sensedrift run --device cuda --on-stop requeue "$@"
