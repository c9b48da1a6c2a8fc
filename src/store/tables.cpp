#include "sensedrift/store/tables.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "sensedrift/base/files.hpp"
#include "sensedrift/io/table_writer.hpp"

namespace sensedrift::store {
namespace {

using io::write_row;

void write_shares(std::ostream& out, const Results& results) {
  write_row(out, {"word", "sense", "pos", "epoch", "count", "share", "fitted", "degree"});
  for (const auto& share : results.shares) {
    const auto& sense = results.senses[share.sense];
    const auto& word = results.words[sense.word];
    write_row(out, {word.word, sense.key, sense.pos, share.epoch, share.count, share.share, share.fitted, word.degree});
  }
}

void write_changes(std::ostream& out, const Results& results) {
  write_row(out, {"word", "epoch", "old_sense", "new_sense", "kind", "margin"});
  for (const auto& change : results.changes) {
    const auto& old_sense = results.senses[change.old_sense];
    write_row(out, {results.words[old_sense.word].word, change.epoch, old_sense.key,
                    results.senses[change.new_sense].key, results.kind_of(change), change.margin});
  }
}

void write_cooperation(std::ostream& out, const Results& results) {
  write_row(out, {"word", "epoch", "old_sense", "new_sense", "relative_sense", "similarity", "correlation"});
  for (const auto& pair : results.cooperation) {
    const auto& change = results.changes[pair.change];
    const auto& relative = results.senses[pair.relative_sense];
    write_row(out, {results.words[relative.word].word, change.epoch, results.senses[change.old_sense].key,
                    results.senses[change.new_sense].key, relative.key, pair.similarity, pair.correlation});
  }
}

void write_scores(std::ostream& out, const Results& results) {
  write_row(out, {"word", "score", "novelty", "jsd", "apd", "prt", "reference", "focus"});
  for (const auto& word : results.words) {
    if (std::isnan(word.novelty)) continue;
    write_row(out, {word.word, word.novelty, word.novelty, word.jsd, word.apd, word.prt, word.reference, word.focus});
  }
}

void write_senses(std::ostream& out, const Results& results) {
  write_row(out, {"word", "sense", "pos", "gloss"});
  for (const auto& sense : results.senses) {
    write_row(out, {results.words[sense.word].word, sense.key, sense.pos, sense.gloss});
  }
}

void write_words(std::ostream& out, const Results& results) {
  write_row(out, {"word", "status", "uses", "epochs", "function_uses", "name_uses", "unlisted_uses"});
  for (const auto& word : results.words) {
    write_row(out, {word.word, word.status(), word.uses, word.epochs, word.function_uses, word.name_uses,
                    word.unlisted_uses});
  }
}

void write_epochs(std::ostream& out, const Results& results) {
  write_row(out, {"epoch", "documents", "words"});
  for (const auto& epoch : results.epochs) write_row(out, {epoch.epoch, epoch.documents, epoch.words});
}

struct Table {
  const char* name;
  void (*write)(std::ostream&, const Results&);
};

constexpr auto tables = std::to_array<Table>({{"shares.tsv", write_shares},
                                              {"changes.tsv", write_changes},
                                              {"cooperation.tsv", write_cooperation},
                                              {"scores.tsv", write_scores},
                                              {"senses.tsv", write_senses},
                                              {"words.tsv", write_words},
                                              {"epochs.tsv", write_epochs}});

}  // namespace

void write_tables(const std::filesystem::path& folder, const Results& results) {
  for (const auto& table : tables) {
    write_file(folder / table.name, [&](std::ostream& out) { table.write(out, results); });
  }
}

bool has_tables(const std::filesystem::path& folder) {
  return std::ranges::all_of(tables, [&](const Table& table) { return std::filesystem::exists(folder / table.name); });
}

}  // namespace sensedrift::store
