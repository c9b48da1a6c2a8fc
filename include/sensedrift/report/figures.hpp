#pragma once

#include <cstdint>
#include <string>

#include "sensedrift/query/history.hpp"

namespace sensedrift::report {

enum class Measure : std::uint8_t { share, frequency };

/// As SVG, for `plot` and the report alike. The word has senses.
std::string history_figure(const query::WordHistory& history, Measure measure);

}  // namespace sensedrift::report
