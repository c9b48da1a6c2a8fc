#include "sensedrift/store/logs.hpp"

#include <algorithm>
#include <chrono>
#include <fstream>
#include <map>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "sensedrift/base/files.hpp"
#include "sensedrift/base/strings.hpp"

namespace sensedrift {

// NOLINTBEGIN: the library's macros
NLOHMANN_JSON_SERIALIZE_ENUM(JobState, {{JobState::running, "running"},
                                        {JobState::finished, "finished"},
                                        {JobState::stopped, "stopped"},
                                        {JobState::failed, "failed"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(JobRecord, version, command, started, ended, state, cause, slurm_job,
                                                ranks, settings, hashes, software, saved_work)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(RankLog, rank, host, processor, cores, threads, device, seconds, step,
                                                done, total, step_seconds, pieces, pieces_a_second, busy_cores,
                                                peak_memory)
// NOLINTEND

namespace store {
namespace fs = std::filesystem;
namespace {

using nlohmann::json;

constexpr const char* record_name = "record.json";
constexpr const char* cause_name = "given-up.json";

std::string rank_name(int rank) { return fmt::format("rank-{:04}.json", rank); }

void write_json(const fs::path& file, const json& value, Sync sync) {
  const auto text = value.dump(2, ' ', false, json::error_handler_t::replace);
  write_file(file, [&](std::ostream& out) { out << text << '\n'; }, sync);
}

template <class Value>
std::optional<Value> read_json(const fs::path& file) {
  try {
    return json::parse(std::ifstream{file}).get<Value>();
  } catch (const json::exception&) {
    return std::nullopt;
  }
}

std::map<unsigned, fs::path> numbered_folders(const RunFolder& run) {
  std::map<unsigned, fs::path> folders;
  if (!fs::is_directory(run.logs())) return folders;
  for (const auto& entry : fs::directory_iterator{run.logs()}) {
    if (const auto number = parse_number<unsigned>(entry.path().filename().string())) folders[*number] = entry.path();
  }
  return folders;
}

}  // namespace

std::vector<JobLog> JobLog::all_in(const RunFolder& run) {
  std::vector<JobLog> logs;
  for (const auto& [number, folder] : numbered_folders(run)) {
    if (fs::exists(folder / record_name)) logs.emplace_back(folder);
  }
  return logs;
}

JobLog JobLog::next_in(const RunFolder& run) {
  const auto folders = numbered_folders(run);
  const auto folder = run.logs() / fmt::format("{:04}", folders.empty() ? 1 : folders.rbegin()->first + 1);
  fs::create_directories(folder);
  return JobLog{folder};
}

void JobLog::write(const JobRecord& record) const { write_json(folder_ / record_name, record, Sync::yes); }
void JobLog::write(const RankLog& log) const { write_json(folder_ / rank_name(log.rank), log, Sync::no); }
void JobLog::give_up(const std::string& cause) const { write_json(folder_ / cause_name, cause, Sync::yes); }

std::optional<JobRecord> JobLog::record() const { return read_json<JobRecord>(folder_ / record_name); }
std::optional<RankLog> JobLog::rank(int rank) const { return read_json<RankLog>(folder_ / rank_name(rank)); }
std::optional<std::string> JobLog::cause_of_giving_up() const { return read_json<std::string>(folder_ / cause_name); }

std::optional<double> JobLog::seconds_since_heard_of(int rank) const {
  std::error_code is_missing;
  const auto written = fs::last_write_time(folder_ / rank_name(rank), is_missing);
  if (is_missing) return std::nullopt;
  return std::chrono::duration<double>(fs::file_time_type::clock::now() - written).count();
}

std::vector<fs::path> JobLog::files(int ranks) const {
  std::vector files{folder_ / record_name, folder_ / cause_name};
  for (int rank = 0; rank < ranks; ++rank) files.push_back(folder_ / rank_name(rank));
  std::erase_if(files, [](const fs::path& file) { return !fs::exists(file); });
  return files;
}

}  // namespace store
}  // namespace sensedrift
