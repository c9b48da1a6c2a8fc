#include <algorithm>
#include <array>
#include <iostream>

#include <fmt/ranges.h>

#include "job.hpp"
#include "sensedrift/base/error.hpp"
#include "sensedrift/base/files.hpp"
#include "sensedrift/corpus/reader.hpp"
#include "sensedrift/eval/change.hpp"
#include "sensedrift/eval/clusters.hpp"
#include "sensedrift/eval/dwug.hpp"
#include "sensedrift/eval/induced.hpp"
#include "sensedrift/eval/uses.hpp"
#include "sensedrift/eval/words.hpp"
#include "sensedrift/eval/wsd.hpp"
#include "sensedrift/pipeline/stages.hpp"
#include "sensedrift/ranks/crew.hpp"

namespace sensedrift::jobs {
namespace {

using Arguments = std::span<const std::string>;
using pipeline::Study;

void evaluate_senses(Study& study, Arguments files) {
  const auto test_set = inventory::read_raganato(files[0], files[1]);
  const auto table = study.sense_table(eval::lemmas_in(test_set));
  eval::score_wsd(std::cout, {test_set, table, study.embedder(), study.lemmatizer()}, study.inventory(),
                  senses::Grouping{study.settings()});
}

void evaluate_precision(Study& study, Arguments files) {
  auto values = study.settings().values;
  values.set("precision", "fp32", {});
  Study exact{config::Settings{values}, study.placement()};
  const auto test_set = inventory::read_raganato(files[0], files[1]);
  const auto table = study.sense_table(eval::lemmas_in(test_set));
  const auto exact_table = exact.sense_table(eval::lemmas_in(test_set));
  eval::score_agreement(std::cout, {test_set, table, study.embedder(), study.lemmatizer()},
                        {test_set, exact_table, exact.embedder(), exact.lemmatizer()});
}

void evaluate_examples(Study& study, Arguments /*none*/) {
  auto sources = study.sources();
  const auto test_set = eval::hold_out_examples(sources);
  const auto table = study.sense_table(eval::lemmas_in(test_set), sources);
  eval::score_wsd(std::cout, {test_set, table, study.embedder(), study.lemmatizer()}, study.inventory(),
                  senses::Grouping{study.settings()});
}

void evaluate_groups(Study& study, Arguments folder) {
  const auto test_set = eval::read_dwug(folder[0]);
  const auto table = study.sense_table(eval::lemmas_in(test_set));
  const eval::TestTagger tagger{test_set, table, study.embedder(), study.lemmatizer()};
  eval::score_clusters(std::cout, tagger.answers(true, senses::Grouping{study.settings()}));
}

void evaluate_uses(Study& /*study*/, Arguments paths) {
  std::optional<query::RunView> run;
  if (paths.size() > 1) run.emplace(store::RunFolder{paths[1]});
  eval::score_uses(std::cout, inventory::read_checked_uses(paths[0]), run ? &*run : nullptr);
}

void evaluate_words(Study& study, Arguments /*corpus*/) {
  std::vector<Section> sections;
  corpus::Reader{study.settings(), {}, study.lemmatizer()}.read(
      study.corpus_files(),
      {[](const Document& /*document*/) {}, [&](const Section& section) { sections.push_back(section); }});
  eval::score_words(std::cout, sections, study.lemmatizer(), study.listed_compounds());
}

void evaluate_run(Study& /*study*/, Arguments paths) {
  // A run folder is known by its results, so either may come first.
  const std::size_t run = std::filesystem::exists(store::RunFolder{paths[0]}.results()) ? 0 : 1;
  eval::score_change(std::cout, eval::read_ratings(paths[1 - run]), query::RunView{store::RunFolder{paths[run]}});
}

/// By the same stages as any corpus.
void evaluate_change(const Call& call, ranks::World& world) {
  auto values = call.values;
  std::optional<TemporaryFolder> temporary;
  eval::Ratings ratings;
  const auto chosen = ranks::from_first(world, [&] {
    ratings = eval::read_ratings(call.arguments[1]);
    if (!values.has("out")) values.set("out", temporary.emplace().path(), {});
    const Study study{config::Settings{values}, world.placement()};
    study.open_folder();
    const auto corpus = study.folder().root() / "rated-uses.conllu";
    auto paths = eval::write_dwug_corpus(call.arguments[1], corpus);
    for (auto& word : paths) std::ranges::replace(word, ' ', '_');
    paths.insert(paths.begin(), {values["out"], corpus});
    return paths;
  });
  values.set("out", chosen[0], {});
  values.set("corpus", chosen[1], {});
  values.set("words", fmt::format("{}", fmt::join(std::span{chosen}.subspan(2), ",")), {});
  values.set("repeats", "keep", {});
  const bool induces = call.arguments[0] == "induce";
  if (induces) values.set("induce", "all", {});
  if (induces && !values.has("inventory")) values.set("inventory", "none", {});
  work_on(config::Settings{values}, call, world, [&](Study& study) {
    pipeline::find_changes(study, world, pipeline::Rescan::if_files_changed);
    world.on_first([&] {
      query::RunView run{study.folder()};
      if (induces) eval::score_induced(std::cout, call.arguments[1], run);
      eval::score_change(std::cout, ratings, run);
    });
  });
}

struct Evaluation {
  std::string_view name;
  std::size_t arguments;
  void (*perform)(Study&, Arguments);
};

constexpr auto evaluations = std::to_array<Evaluation>({{"wsd", 2, evaluate_senses},
                                                        {"precision", 2, evaluate_precision},
                                                        {"examples", 0, evaluate_examples},
                                                        {"groups", 1, evaluate_groups},
                                                        {"uses", 1, evaluate_uses},
                                                        {"uses", 2, evaluate_uses},
                                                        {"words", 1, evaluate_words},
                                                        {"change", 2, evaluate_run}});

void evaluate(const Call& call, ranks::World& world) {
  if (is_among(call.arguments[0], "change induce") && call.arguments.size() == 2) return evaluate_change(call, world);
  world.on_first([&] {
    const auto arguments = std::span{call.arguments}.subspan(1);
    const auto* found = std::ranges::find_if(evaluations, [&](const Evaluation& evaluation) {
      return evaluation.name == call.arguments[0] && evaluation.arguments == arguments.size();
    });
    if (found == evaluations.end()) {
      throw InputError{"there is no such evaluation.", "sensedrift eval --help shows them."};
    }
    auto values = call.values;
    if (found->name == "words") values.set("corpus", arguments[0], {});
    Study study{config::Settings{values}, world.placement()};
    found->perform(study, arguments);
  });
}

}  // namespace

Job eval_job() {
  auto options = tagger_options();
  options.insert(options.end(), {"compounds", "senses", "groups", "out", "induce", "sample-model"});
  return {"eval",
          {"change|induce|uses|wsd|examples|groups|precision|words", "[DATA]", "[KEY|DIR]"},
          "Score the ranking of change, the tagger, or the finding of words, against what people judged",
          "sensedrift eval change dwug_en                                   rated uses of two periods\n  "
          "sensedrift eval change ratings.tsv runs/demo                     a run, against a table of ratings\n  "
          "sensedrift eval induce dwug_en                                   the same, and their clusters, without an "
          "inventory\n  "
          "sensedrift eval uses checked.tsv [runs/demo]                     a filled table of uses\n  "
          "sensedrift eval wsd senseval2.data.xml senseval2.gold.key.txt    sense-tagged text\n  "
          "sensedrift eval examples --inventory senses.xlsx                 held-out dictionary examples\n  "
          "sensedrift eval groups dwug_en                                   clusters of uses\n  "
          "sensedrift eval precision senseval2.data.xml senseval2.gold.key.txt\n  "
          "sensedrift eval words hi_pud-ud-test.conllu --language hi",
          options,
          {},
          evaluate};
}

}  // namespace sensedrift::jobs
