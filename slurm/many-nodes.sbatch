#!/bin/bash
# A whole run with a rank for each GPU: sbatch many-nodes.sbatch CONFIG.toml [OPTION...]
# The GPUs idle while it scans, reduces and embeds. `sensedrift submit` gives those stages jobs of their own.
#SBATCH --job-name=sensedrift
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=4
#SBATCH --gres=gpu:4
#SBATCH --cpus-per-task=8
#SBATCH --mem=64G
#SBATCH --time=2:00:00
#SBATCH --signal=B:USR1@180
#SBATCH --requeue
#SBATCH --open-mode=append

# With exec, the signal before the time limit reaches the ranks.
exec srun --mpi=pmix --kill-on-bad-exit --cpus-per-task="$SLURM_CPUS_PER_TASK" \
  sensedrift run --device cuda --on-stop requeue "$@"
