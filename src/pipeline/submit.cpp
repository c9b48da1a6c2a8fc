#include "sensedrift/pipeline/submit.hpp"

#include <fmt/format.h>
#include <fmt/ostream.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/files.hpp"
#include "sensedrift/base/installation.hpp"
#include "sensedrift/base/strings.hpp"
#include "sensedrift/pipeline/attempt.hpp"
#include "sensedrift/slurm/client.hpp"

namespace sensedrift::pipeline {
namespace fs = std::filesystem;
namespace {

fs::path scripts_of(const store::RunFolder& folder) { return folder.logs() / "slurm"; }
fs::path list_of(const store::RunFolder& folder) { return scripts_of(folder) / "submitted.tsv"; }

void refuse_if_queued(const store::RunFolder& folder) {
  for (const auto& job : submitted_jobs(folder)) {
    if (slurm::state_of(job.id).empty()) continue;
    throw InputError{fmt::format("job {} of {} is still in the queue.", job.id, folder.root().string()),
                     "Wait for it, or end it with scancel."};
  }
}

}  // namespace

void submit(std::ostream& out, const Study& study, const config::Site& site, const std::vector<slurm::Batch>& jobs) {
  const auto folder = study.folder();
  if (!slurm::is_installed()) {
    throw InputError{"there is no sbatch here.", "Submit from a login node. --dry-run prints the scripts."};
  }
  refuse_if_queued(folder);
  refuse_if_busy(folder);
  for (const auto& job : jobs) {
    slurm::test(slurm::script_for(job, site));
    if (job.has_gpus && !has_plugin("cuda")) {
      throw InputError{"the site has GPUs, and this copy was built without CUDA.",
                       "SENSEDRIFT_CUDA=1 ./run build adds it. --device cpu runs without them."};
    }
  }
  study.open_folder();
  std::vector<std::string> ids;
  std::string list = "job\tstage\n";
  try {
    for (const auto& job : jobs) {
      const auto script = scripts_of(folder) / (job.name + ".sbatch");
      write_file(script, slurm::script_for(job, site));
      ids.push_back(slurm::submit(script, ids.empty() ? "" : ids.back()));
      list += fmt::format("{}\t{}\n", ids.back(), job.name);
    }
    write_file(list_of(folder), list);
  } catch (...) {
    slurm::cancel(ids);
    throw;
  }
  out << list;
}

std::vector<SubmittedJob> submitted_jobs(const store::RunFolder& folder) {
  std::vector<SubmittedJob> jobs;
  const auto text = fs::exists(list_of(folder)) ? read_file(list_of(folder)) : "";
  for (const auto line : split(text, "\n")) {
    const auto cells = split(line, "\t");
    if (cells.size() != 2 || !parse_number<std::uint64_t>(cells[0])) continue;
    jobs.push_back({std::string{cells[0]}, std::string{cells[1]},
                    scripts_of(folder) / fmt::format("{}-{}.out", cells[1], cells[0])});
  }
  return jobs;
}

}  // namespace sensedrift::pipeline
