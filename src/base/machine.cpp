#include "sensedrift/base/machine.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include <boost/config.hpp>
#include <link.h>
#include <sys/resource.h>
#include <sys/utsname.h>

#include "sensedrift/base/strings.hpp"

namespace sensedrift {

std::string host_name() {
  utsname system{};
  uname(&system);
  return system.nodename;
}

std::string processor_name() {
  std::ifstream info{"/proc/cpuinfo"};
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return std::string{trim(line.substr(line.find(':') + 1))};
  }
  return {};
}

std::vector<std::string> software() {
  std::vector<std::string> names{BOOST_COMPILER};
  const auto add = [](dl_phdr_info* library, std::size_t /*size*/, void* all) {
    std::error_code has_no_file;
    const auto file = std::filesystem::canonical(library->dlpi_name, has_no_file);
    if (!has_no_file) static_cast<std::vector<std::string>*>(all)->push_back(file.filename());
    return 0;
  };
  dl_iterate_phdr(add, &names);
  std::sort(names.begin() + 1, names.end());
  return names;
}

std::uint64_t peak_memory() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<std::uint64_t>(usage.ru_maxrss) * 1024;
}

}  // namespace sensedrift
