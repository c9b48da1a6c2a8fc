#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace sensedrift::config {

/// What `submit` must know of a cluster. slurm/site.toml says what each key means.
struct Site {
  std::string account;
  std::string partition;
  std::string gpu_partition;
  std::string gpu_type;
  std::string launcher =
      "srun --mpi=pmix --kill-on-bad-exit --ntasks-per-node=$ranks_per_node --cpus-per-task=$cores_per_rank";
  std::vector<std::string> modules;
  std::vector<std::string> setup;
  std::vector<std::string> sbatch;
  std::vector<std::string> gpu_sbatch;
  int nodes = 1;
  int min_nodes = 0;  ///< 0 for as many as `nodes`.
  int cores_per_node = 8;
  int gpus_per_node = 0;
  int cores_per_gpu = 8;
  int memory_per_node_gb = 0;  ///< 0 for no known limit.
  int max_minutes = 24 * 60;
};

Site read_site(const std::filesystem::path& file);

}  // namespace sensedrift::config
