#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

/// What a run folder knows of the jobs that worked in it. A job is one start of the program, on any number of ranks.
namespace sensedrift {

enum class JobState : std::uint8_t { running, finished, stopped, failed };

struct JobRecord {
  std::string version;
  std::string command;
  std::string started;  ///< These two are in UTC.
  std::string ended;
  JobState state = JobState::running;  ///< A job that was killed stays `running`.
  std::string cause;
  std::string slurm_job;
  int ranks = 1;
  std::map<std::string, std::string> settings;
  std::map<std::string, std::string> hashes;  ///< Of its inputs.
  std::vector<std::string> software;
  std::string saved_work;  ///< Of a job that stopped: a hash of the names in the run folder.
};

/// A rank writes it anew every few seconds.
struct RankLog {
  int rank = 0;
  std::string host;
  std::string processor;
  std::string cores;
  int threads = 0;
  std::string device;
  double seconds = 0;  ///< Since it started.
  std::string step;
  std::uint64_t done = 0;  ///< Only the first rank knows how far a step is.
  std::uint64_t total = 0;
  double step_seconds = 0;
  std::uint64_t pieces = 0;
  double pieces_a_second = 0;  ///< These two over about the last minute.
  double busy_cores = 0;
  std::uint64_t peak_memory = 0;
};

}  // namespace sensedrift
