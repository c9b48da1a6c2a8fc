#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sensedrift/records/job_log.hpp"
#include "sensedrift/store/run_folder.hpp"

namespace sensedrift::store {

/// One job's folder under logs/. What cannot be read of it is nothing.
class JobLog {
 public:
  explicit JobLog(std::filesystem::path folder) : folder_{std::move(folder)} {}

  /// Oldest first.
  static std::vector<JobLog> all_in(const RunFolder& run);
  /// Makes its folder.
  static JobLog next_in(const RunFolder& run);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

  void write(const JobRecord& record) const;
  void write(const RankLog& log) const;
  /// Any rank may give the job up, and all others then end too.
  void give_up(const std::string& cause) const;

  [[nodiscard]] std::optional<JobRecord> record() const;
  [[nodiscard]] std::optional<RankLog> rank(int rank) const;
  [[nodiscard]] std::optional<std::string> cause_of_giving_up() const;
  [[nodiscard]] std::optional<double> seconds_since_heard_of(int rank) const;

  /// Those that it has of the files above.
  [[nodiscard]] std::vector<std::filesystem::path> files(int ranks) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace sensedrift::store
