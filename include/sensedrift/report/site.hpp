#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "sensedrift/config/settings.hpp"
#include "sensedrift/store/run_folder.hpp"

/// The report: the pages of web/, and scripts that hold their data.
namespace sensedrift::report {

struct Request {
  store::RunFolder folder;
  const config::Settings& settings;
  std::string model;
  std::map<std::string, std::string> hashes;  ///< Those that the running job has not recorded yet.
  std::string device;                         ///< Likewise.
  int threads = 1;
  bool is_anew = false;
};

std::filesystem::path first_page(const store::RunFolder& folder);

/// From the results, the alignment or both. Unless it is asked for anew, a report of these stays.
void write_report(const Request& request);

/// Only the files that `write_report` writes.
void remove_report(const store::RunFolder& folder);

}  // namespace sensedrift::report
