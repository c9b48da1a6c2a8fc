#!/bin/bash
# A whole run on CPUs, with a rank on each node: sbatch cpus.sbatch CONFIG.toml [OPTION...]
#SBATCH --job-name=sensedrift
#SBATCH --nodes=1-8
#SBATCH --cpus-per-task=32
#SBATCH --mem=32G
#SBATCH --time=12:00:00
#SBATCH --signal=B:USR1@180
#SBATCH --requeue
#SBATCH --open-mode=append

# With exec, the signal before the time limit reaches the ranks.
exec srun --mpi=pmix --kill-on-bad-exit --ntasks-per-node=1 --cpus-per-task="$SLURM_CPUS_PER_TASK" \
  sensedrift run --device cpu --on-stop requeue "$@"
