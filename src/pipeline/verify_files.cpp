#include <algorithm>

#include <fmt/format.h>
#include <fmt/ostream.h>

#include "sensedrift/base/hash.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/base/strings.hpp"
#include "sensedrift/pipeline/attempt.hpp"
#include "sensedrift/pipeline/counting.hpp"
#include "sensedrift/pipeline/stages.hpp"
#include "sensedrift/pipeline/verify.hpp"
#include "sensedrift/store/checksums.hpp"
#include "sensedrift/store/records.hpp"
#include "sensedrift/store/spaces.hpp"

namespace sensedrift::pipeline {
namespace fs = std::filesystem;
namespace {

class Inspector {
 public:
  Inspector(std::ostream& out, store::RunFolder folder) : out_{out}, folder_{std::move(folder)} {}

  void read_records() {
    const auto files = folder_.records();
    Progress progress{"Checking", files.size()};
    for (const auto& file : files) {
      try {
        store::set_aside_if_damaged(file, [&] { read_through(file); });
      } catch (const store::DamagedFile&) {
        fault(file, fs::exists(file) ? "is damaged" : "is damaged, and is set aside");
      }
      ++checked;
      progress.advance();
    }
  }

  void read_tables() {
    for (const auto& place : folder_.table_folders()) {
      for (const auto& file : store::listed_in(place)) {
        if (!store::is_intact(file)) fault(file, fs::exists(file) ? "is not as it was written" : "is missing");
        ++checked;
      }
    }
  }

  /// Each file names those that it was made from. Tables are made from the results, or from the alignment.
  void find_missing() {
    const auto tables = store::listed_in(folder_.tables());
    for (const auto& [record, table] :
         {std::pair{folder_.results(), "shares.tsv"}, {folder_.alignment(), "drift.tsv"}}) {
      if (std::ranges::contains(tables, folder_.tables() / table)) {
        need(record);
      } else if (fs::exists(record)) {
        fault(folder_.tables() / store::checksums_name, fmt::format("does not list {}", table));
      }
    }
    if (const auto catalog = store::read_if_sound<Catalog>(folder_.catalog()); catalog && fs::exists(folder_.text())) {
      for (const auto& shard : catalog->shards) need(folder_.shard(shard));
    }
    if (fs::exists(folder_.alignment())) need(folder_.space_list());
    if (const auto list = store::if_sound(folder_.space_list(), store::read_space_list)) {
      for (const auto& entry : list->spaces) need(folder_.space(entry.id));
    }
  }

  void follow_results(const config::Settings& settings) {
    const auto results = store::read_if_sound<Results>(folder_.results());
    if (!results || results->shards.empty()) return;
    for (const auto& file : {folder_.catalog(), folder_.plan(), folder_.senses(), folder_.tags()}) need(file);
    if (faults > 0) return;
    if (store::read<Tags>(folder_.tags()).made_from != results->tags) fault(folder_.tags(), "belongs to other results");
    try {
      if (results->plan != store::read_plan_hash(folder_.plan())) {
        throw InputError{"the tables are from before the last scan."};
      }
      const Counting counting{folder_, Tagged{folder_}, settings};
    } catch (const InputError& error) {
      fault(split(error.what(), "\n").front());
    }
  }

  std::uint64_t checked = 0;
  std::uint64_t faults = 0;

 private:
  void read_through(const fs::path& file) const {
    store::Reader reader{file, ""};
    reader.check_all();
    if (file.parent_path() != folder_.spaces() && file.parent_path().parent_path() != folder_.text()) return;
    std::uint64_t id = 0;
    reader.attribute("made_from", id);
    if (hex(id) != file.stem()) throw store::DamagedFile{file, "it is another's."};
  }

  void need(const fs::path& file) {
    if (!fs::exists(file) && !named_.contains(file)) fault(file, "is missing");
  }

  void fault(const fs::path& file, std::string_view what) {
    named_.insert(file);
    fault(fmt::format("{} {}.", file.string(), what));
  }

  void fault(std::string_view line) {
    constexpr std::uint64_t most_shown = 50;
    if (++faults <= most_shown) out_ << line << '\n';
  }

  std::ostream& out_;
  store::RunFolder folder_;
  std::set<fs::path> named_;
};

}  // namespace

void verify_files(std::ostream& out, Study& study) {
  const auto folder = study.folder();
  refuse_if_busy(folder);
  Inspector inspector{out, folder};
  inspector.read_records();
  inspector.read_tables();
  inspector.find_missing();
  inspector.follow_results(study.settings());
  if (inspector.faults > 0) {
    throw InputError{fmt::format("{} has {}.", folder.root().string(), count_of(inspector.faults, "fault")),
                     fmt::format("sensedrift run --out {} makes again what is lost, and keeps all other work.",
                                 folder.root().string())};
  }
  fmt::print(out, "All is as it was written: {}.\n", count_of(inspector.checked, "file"));
  if (!fs::exists(folder.results()) && !fs::exists(folder.alignment())) out << "The run is not finished.\n";
  const auto catalog = store::read_if_sound<Catalog>(folder.catalog());
  if (!catalog || catalog->shards.empty()) return;
  if (!fs::exists(folder.text())) out << "The folder has none of the corpus's text.\n";
  if (has_corpus_changed(study, *catalog)) out << "The corpus's files have changed since they were read.\n";
}

}  // namespace sensedrift::pipeline
