#include "job.hpp"
#include "sensedrift/base/error.hpp"

namespace sensedrift::jobs {
namespace {

void report(const Call& call, ranks::World& world) {
  auto settings = continued(call, world);
  if (settings.values["report"] == "none" && !call.values.has("report")) {
    throw InputError{"this run is set to have no report.", "Give --report full, or --report no-text."};
  }
  work_on(std::move(settings), call, world, [](pipeline::Study& /*study*/) {}, Report::anew);
}

}  // namespace

Job report_job() {
  return {"report",
          {},
          "Write the report: pages that open from disk, with plots and sentences",
          "sensedrift report --out runs/letters --report no-text",
          {"out", "report", "threads", "save-every", "hang-after", "on-stop"},
          {},
          report};
}

}  // namespace sensedrift::jobs
