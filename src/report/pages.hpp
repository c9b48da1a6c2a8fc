#pragma once

#include <nlohmann/json.hpp>

#include "report/plots.hpp"
#include "sensedrift/report/site.hpp"

/// The data of each page. web/types.d.ts says the same to their scripts.
namespace sensedrift::report {

struct Material {
  Results results;  ///< For a run that has only spaces, their epochs and the words that moved most.
  Catalog catalog;
  Genres genres;
  Alignment alignment;
  std::vector<Drift> drifts;  ///< Sorted.
  bool has_text = false;
};

nlohmann::json overview_data(const Material& material);
nlohmann::json word_data(const Material& material, std::uint32_t word, const Evidence& evidence,
                         const query::Path& path);
nlohmann::json methods_data(const Material& material, const Request& request);

}  // namespace sensedrift::report
