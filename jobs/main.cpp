#include <algorithm>
#include <clocale>
#include <csignal>
#include <iostream>
#include <optional>

#include <fmt/format.h>

#include "command_line.hpp"
#include "sensedrift/base/error.hpp"
#include "sensedrift/base/installation.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/base/stop.hpp"

namespace sensedrift::jobs {
namespace {

void dispatch(const std::vector<std::string>& words, ranks::World& world) {
  const std::vector jobs{run_job(),    scan_job(),   senses_job(),   tag_job(),        induce_job(),   reduce_job(),
                         embed_job(),  align_job(),  report_job(),   read_job(),       identify_job(), show_job(),
                         uses_job(),   plot_job(),   accepted_job(), neighbours_job(), export_job(),   submit_job(),
                         status_job(), verify_job(), share_job(),    fetch_job(),      eval_job()};
  const auto print = [&](const std::string& text) { world.on_first([&] { std::cout << text; }); };
  const std::string command = words.empty() ? "" : words.front();
  if (command == "--version") return print(fmt::format("sensedrift {}\n", version()));
  if (command == "--help" || command == "-h" || command == "help") return print(overview(jobs));

  const auto job = std::ranges::find(jobs, command, &Job::name);
  if (job == jobs.end()) {
    throw InputError{fmt::format("{}\n\n{}", words.empty() ? "name a command." : "there is no command " + command + ".",
                                 overview(jobs))};
  }
  std::optional<Call> call;
  world.on_each([&] { call = parse(*job, {words.begin() + 1, words.end()}); });
  if (!call) return print(help(*job));
  job->perform(*call, world);
  world.on_each([] {
    if (!std::cout.flush()) throw std::runtime_error{"cannot write to standard output"};
  });
}

}  // namespace
}  // namespace sensedrift::jobs

int main(int count, char** words) {
  using namespace sensedrift;
  std::setlocale(LC_CTYPE, "C.UTF-8");  // libarchive gives names in this encoding
  stop_on(SIGUSR1);                     // Slurm may send it at the very start
  std::optional<ranks::World> world;
  const auto fail = [&](const std::exception& error, int status) {
    if (!world || world->is_first()) std::cerr << "error: " << error.what() << '\n';
    return status;
  };
  try {
    world.emplace().on_each([&] { jobs::dispatch({words + 1, words + count}, *world); });
    return 0;
  } catch (const InputError& error) {
    return fail(error, 2);
  } catch (const std::exception& error) {
    return fail(error, 1);
  }
}
