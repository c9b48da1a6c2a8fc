#pragma once

#include <map>
#include <string>

#include "sensedrift/config/settings.hpp"

namespace sensedrift::corpus {

/// Dates the documents of one corpus by their paths.
class Dater {
 public:
  explicit Dater(config::YearFrom rule) : rule_{rule} {}

  /// The year in the file's name, or else in the nearest folder's name that has one.
  /// No year, or a doubt about which is meant, is an InputError that names `place`.
  int year_of(const std::string& path, const std::string& place);

 private:
  /// Of a folder with a year in its name.
  struct Folder {
    std::string dated;      ///< A document that has its year from it.
    std::string dissenter;  ///< One in it that is of another time.
  };

  void check_folders(const std::string& path, std::size_t source, int year, const std::string& place);

  config::YearFrom rule_;
  std::map<std::string, Folder> folders_;
};

}  // namespace sensedrift::corpus
