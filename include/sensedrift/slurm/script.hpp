#pragma once

#include <string>
#include <vector>

#include "sensedrift/config/site.hpp"

namespace sensedrift::slurm {

/// One start of the program, and what it needs.
struct Batch {
  std::string name;
  std::vector<std::vector<std::string>> command;  ///< Its words, in the lines in which they are written.
  bool has_gpus = false;
  int nodes = 1;
  int ranks_per_node = 1;
  int cores_per_rank = 1;
  int megabytes_per_node = 0;
  int minutes = 0;
};

/// For sbatch. The program is told to stop some minutes before the time limit.
std::string script_for(const Batch& batch, const config::Site& site);

/// Quoted, if a shell would take anything in it for more than text.
std::string shell_word(const std::string& text);

}  // namespace sensedrift::slurm
