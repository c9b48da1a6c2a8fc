#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sensedrift/config/options.hpp"
#include "sensedrift/pipeline/study.hpp"
#include "sensedrift/ranks/world.hpp"

namespace sensedrift::jobs {

/// A command line, understood.
struct Call {
  std::string_view command;
  std::vector<std::string> arguments;
  config::Values values;                   ///< From the command line, over those of the configuration file.
  std::map<std::string, std::string> own;  ///< The job's own options, with their defaults.

  /// The value of one of those. Any other is an InputError.
  [[nodiscard]] std::size_t number(const std::string& option, std::size_t least = 0) const;
  [[nodiscard]] std::string choice(const std::string& option, std::string_view choices) const;
};

/// An option that only one job has, and no configuration file.
struct OwnOption {
  const char* name;
  const char* value;  ///< Empty for a switch, which is "yes" when it is given.
  const char* default_value;
  const char* help;
};

/// A subcommand.
struct Job {
  std::string_view name;
  std::vector<std::string_view> arguments;  ///< Their names. A job without any takes a configuration file.
  std::string_view summary;
  std::string_view example;
  std::vector<std::string_view> options;  ///< Names in `config::options`.
  std::vector<OwnOption> own_options;
  void (*perform)(const Call&, ranks::World&);
};

Job run_job();
Job scan_job();
Job senses_job();
Job tag_job();
Job induce_job();
Job reduce_job();
Job embed_job();
Job align_job();
Job report_job();
Job plot_job();
Job read_job();
Job identify_job();
Job show_job();
Job uses_job();
Job accepted_job();
Job neighbours_job();
Job export_job();
Job submit_job();
Job status_job();
Job verify_job();
Job share_job();
Job fetch_job();
Job eval_job();

/// Every stage takes the same options.
std::vector<std::string_view> stage_options();

/// Those that say how a word is given its sense.
std::vector<std::string_view> tagger_options();

/// The values that the run folder remembers; none if there is no such folder yet.
config::Values remembered(const config::Values& given);

/// What is given, over what the run folder remembers.
config::Settings continued(const Call& call, ranks::World& world);

/// A call that names the corpus says everything. One that does not goes on with the run that the folder holds.
config::Settings started_or_continued(const Call& call, ranks::World& world);

/// What a stage does about the report afterwards.
enum class Report : std::uint8_t { untouched, renewed_if_there, wanted, anew };

/// Does a stage's work as the one job in its run folder.
void work_on(config::Settings settings, const Call& call, ranks::World& world,
             const std::function<void(pipeline::Study&)>& work, Report report = Report::untouched);

/// Trains and aligns the spaces that the settings ask for, and prints the drift. Unless they are `needed`, a run that
/// can have none drops those that it had.
void find_drift(pipeline::Study& study, ranks::World& world, bool are_needed);

/// The largest changes, and where to find the rest.
void print_outcome(const pipeline::Study& study);

}  // namespace sensedrift::jobs
