#pragma once

#include <string>

#include "sensedrift/config/settings.hpp"

namespace sensedrift::corpus {

/// The year in a document's file name, or else in the nearest folder's name that has one.
/// No year, or a doubt about which is meant, is an InputError that names `place`.
int year_of(const std::string& path, config::YearFrom rule, const std::string& place);

}  // namespace sensedrift::corpus
