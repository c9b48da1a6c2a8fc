#pragma once

#include <string>

#include "report/evidence.hpp"
#include "sensedrift/query/paths.hpp"
#include "sensedrift/report/figures.hpp"

/// The figures that only the report has.
namespace sensedrift::report {

struct Figure {
  std::string svg;
  std::string table;
};

Figure corpus_figure(const Results& results);
Figure changes_figure(const Results& results);

/// The trends alone, for a row of a table.
std::string small_curves(const query::WordHistory& history);

std::string genre_figure(const query::WordHistory& history, const Genres& genres, const Evidence& evidence,
                         Measure measure);
std::string genre_table(const query::WordHistory& history, const Genres& genres, const Evidence& evidence);

/// Both are empty if there is too little to show.
Figure map_figure(const query::WordHistory& history, const Evidence& evidence);
Figure path_figure(const query::Path& path, const Alignment& alignment);

}  // namespace sensedrift::report
