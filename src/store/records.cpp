#include "sensedrift/store/records.hpp"

#include <algorithm>
#include <concepts>

namespace sensedrift::store {
namespace fs = std::filesystem;
namespace {

/// A layout takes a const record with a Writer, and a mutable one with a Reader.
template <class Given, class Record>
concept Is = std::same_as<std::remove_const_t<Given>, Record>;

std::size_t row_width(const auto& values, const auto& rows) {
  return rows.empty() ? 1 : std::max<std::size_t>(values.size() / rows.size(), 1);
}

void layout(auto& file, Is<std::vector<FormCount>> auto& forms) {
  file.table("forms", forms, Column{"form", &FormCount::form}, Column{"count", &FormCount::count},
             Column{"lemma", &FormCount::lemma}, Column{"pos", &FormCount::pos});
}

void layout(auto& file, Is<std::vector<ShardEntry>> auto& shards) {
  file.table("shards", shards, Column{"id", &ShardEntry::id}, Column{"year", &ShardEntry::year},
             Column{"words", &ShardEntry::words}, Column{"first_section", &ShardEntry::first_section},
             Column{"sections", &ShardEntry::sections});
}

void layout(auto& file, Is<Catalog> auto& catalog) {
  file.attribute("made_from", catalog.made_from);
  file.attribute("files_hash", catalog.files_hash);
  using D = DocumentEntry;
  file.table("documents", catalog.documents, Column{"name", &D::name}, Column{"first_day", &D::first_day},
             Column{"last_day", &D::last_day}, Column{"words", &D::words},
             Column{"repeated_words", &D::repeated_words});
  file.table("metadata", catalog.metadata, Column{"name", &MetadataColumn::name});
  for (std::size_t column = 0; column < catalog.metadata.size(); ++column) {
    file.array("metadata/" + std::to_string(column) + "/values", catalog.metadata[column].values);
    file.array("metadata/" + std::to_string(column) + "/rows", catalog.metadata[column].rows);
  }
  file.table("sections", catalog.sections, Column{"key", &SectionEntry::key},
             Column{"document", &SectionEntry::document});
  file.array("compounds", catalog.compounds);
  file.text("left_out", catalog.left_out);
  layout(file, catalog.shards);
}

void word_table(auto& file, auto& words) {
  file.table("words", words, Column{"byte_gap", &Word::begin}, Column{"size", &Word::size},
             Column{"character_gap", &Word::offset}, Column{"length", &Word::length});
}

/// A word's place is stored as its distance from the word before, which is nearly always 1 and so takes no room.
void words_layout(Writer& file, const Shard& shard) {
  auto words = shard.words;
  for (const auto& sentence : shard.sentences) {
    for (auto index = sentence.first_word + 1; index < sentence.first_word + sentence.words; ++index) {
      words[index].begin -= shard.words[index - 1].begin + shard.words[index - 1].size;
      words[index].offset -= shard.words[index - 1].offset + shard.words[index - 1].length;
    }
  }
  word_table(file, words);
}

void words_layout(Reader& file, Shard& shard) {
  auto& words = shard.words;
  word_table(file, words);
  for (const auto& sentence : shard.sentences) {
    for (auto index = sentence.first_word + 1; index < sentence.first_word + sentence.words; ++index) {
      words.at(index).begin += words[index - 1].begin + words[index - 1].size;
      words[index].offset += words[index - 1].offset + words[index - 1].length;
    }
  }
}

void columns_for_words(auto& file, auto& shard) {
  file.table("sentences", shard.sentences, Column{"document", &Sentence::document}, Column{"offset", &Sentence::offset},
             Column{"first_word", &Sentence::first_word}, Column{"words", &Sentence::words});
  file.table("words", shard.words, Column{"form", &Word::form});
  layout(file, shard.forms);
}

void layout(Reader& file, ShardWords& shard) { columns_for_words(file, shard); }

void layout(auto& file, Is<Shard> auto& shard) {
  file.attribute("made_from", shard.id);
  file.attribute("year", shard.year);
  file.array("documents", shard.documents);
  file.text("text", shard.text);
  columns_for_words(file, shard);
  file.table("sentences", shard.sentences, Column{"begin", &Sentence::begin}, Column{"size", &Sentence::size},
             Column{"original_size", &Sentence::original_size});
  words_layout(file, shard);
}

void layout(auto& file, Is<Plan> auto& plan) {
  file.attribute("made_from", plan.made_from);
  layout(file, plan.shards);
  file.array("targets", plan.targets);
  file.table("readings", plan.readings, Column{"form", &FormReading::form}, Column{"lemma", &FormReading::lemma},
             Column{"pos", &FormReading::pos}, Column{"frequency", &FormReading::frequency});
  file.table("years", plan.years, Column{"year", &YearSummary::year}, Column{"words", &YearSummary::words},
             Column{"pieces", &YearSummary::pieces}, Column{"unknown_pieces", &YearSummary::unknown_pieces});
  file.array("uses", plan.uses);
  file.array("tag_rates", plan.tag_rates, std::max<std::size_t>(plan.years.size(), 1));
  file.array("sample_rates", plan.sample_rates, std::max<std::size_t>(plan.years.size(), 1));
  file.table("phrases", plan.phrases, Column{"words", &Phrase::words}, Column{"kind", &Phrase::kind},
             Column{"ending", &Phrase::ending});
  file.table("corrections", plan.corrections, Column{"word", &Correction::word},
             Column{"document", &Correction::document}, Column{"offset", &Correction::offset},
             Column{"sense", &Correction::sense});
  file.array("versions", plan.versions);
}

void layout(auto& file, Is<Calibration> auto& calibration) {
  file.array("calibration/mean", calibration.mean);
  file.array("calibration/scale", calibration.scale);
  file.array("calibration/probe", calibration.probe, calibration.mean.size() + 1);
  file.array("calibration/axes", calibration.axes, std::max<std::size_t>(calibration.mean.size(), 1));
  file.array("calibration/defined_word", calibration.defined_word);
  file.array("calibration/definition", calibration.definition);
}

void sense_table(auto& file, const std::string& name, auto& senses) {
  using S = Sense;
  file.table(name, senses, Column{"key", &S::key}, Column{"lemma", &S::lemma}, Column{"pos", &S::pos},
             Column{"gloss", &S::gloss}, Column{"rank", &S::rank}, Column{"frequency", &S::frequency},
             Column{"label", &S::label}, Column{"usage", &S::usage}, Column{"attested", &S::attested},
             Column{"spelled", &S::spelled}, Column{"is_plural", &S::is_plural}, Column{"examples", &S::examples},
             Column{"unmatched", &S::unmatched}, Column{"twin", &S::twin}, Column{"likeness", &S::likeness});
}

void layout(auto& file, Is<SenseVectors> auto& all) {
  sense_table(file, "senses", all.senses);
  sense_table(file, "unusable_senses", all.unusable);
  file.array("vectors", all.vectors, row_width(all.vectors, all.senses));
}

void layout(auto& file, Is<SenseTable> auto& table) {
  file.attribute("made_from", table.made_from);
  file.attribute("tagger", table.tagger);
  file.attribute("plan", table.plan);
  file.attribute("robust", table.robust);
  layout(file, table.calibration);
  layout(file, table.all);
}

void layout(auto& file, Is<Coverage> auto& coverage) {
  file.attribute("made_from", coverage.made_from);
  file.attribute("device", coverage.device);
  file.array("shards", coverage.shards);
  file.array("targets", coverage.targets);
  file.array("counts", coverage.counts);
  file.array("versions", coverage.versions);
}

void columns_for_samples(auto& file, auto& uses) {
  file.table("uses", uses, Column{"shard", &Use::shard}, Column{"document", &Use::document},
             Column{"target", &Use::target}, Column{"pos", &Use::pos}, Column{"weight", &Use::weight});
}

void layout(auto& file, Is<std::vector<Use>> auto& uses) {
  columns_for_samples(file, uses);
  file.table("uses", uses, Column{"word", &Use::word}, Column{"offset", &Use::offset}, Column{"length", &Use::length},
             Column{"lot", &Use::lot}, Column{"candidates", &Use::candidates},
             Column{"similarities", &Use::similarities}, Column{"letters", &Use::letters}, Column{"words", &Use::words},
             Column{"sketch", &Use::sketch});
}

void sample_table(auto& file, auto& samples) {
  file.table("samples", samples, Column{"use", &Sample::use}, Column{"rate", &Sample::rate},
             Column{"scale", &Sample::scale});
}

void samples_layout(auto& file, auto& block) {
  sample_table(file, block.samples);
  file.array("vectors", block.vectors, row_width(block.vectors, block.samples));
}

void layout(auto& file, Is<Block> auto& block) {
  layout(file, block.coverage);
  layout(file, block.uses);
  samples_layout(file, block);
}

void layout(Reader& file, SampledUses& block) {
  columns_for_samples(file, block.uses);
  samples_layout(file, block);
}

void layout(Reader& file, SketchedUses& block) {
  file.table("uses", block.uses, Column{"shard", &Use::shard}, Column{"word", &Use::word},
             Column{"target", &Use::target}, Column{"sketch", &Use::sketch});
}

void layout(Reader& file, UsesAndSamples& block) {
  layout(file, block.uses);
  sample_table(file, block.samples);
}

void layout(auto& file, Is<Induction> auto& induction) {
  file.attribute("made_from", induction.asked);
  file.attribute("samples", induction.samples);
  layout(file, induction.found);
  using P = Proposal;
  file.table("proposals", induction.proposals, Column{"target", &P::target}, Column{"key", &P::key},
             Column{"pos", &P::pos}, Column{"contexts", &P::contexts}, Column{"nearest", &P::nearest},
             Column{"nearest_gloss", &P::nearest_gloss}, Column{"fit", &P::fit});
  using U = ProposedUse;
  file.table("uses", induction.uses, Column{"proposal", &U::proposal}, Column{"document", &U::document},
             Column{"offset", &U::offset}, Column{"weight", &U::weight});
}

void layout(auto& file, Is<Quotes> auto& quotes) {
  file.attribute("made_from", quotes.asked);
  file.table("quotes", quotes.all, Column{"proposal", &Quote::owner}, Column{"is_earliest", &Quote::is_earliest},
             Column{"year", &Quote::year}, Column{"document", &Quote::document}, Column{"offset", &Quote::offset},
             Column{"sentence", &Quote::sentence});
}

void layout(auto& file, Is<std::vector<SenseSummary>> auto& senses) {
  using S = SenseSummary;
  file.table("senses", senses, Column{"word", &S::word}, Column{"key", &S::key}, Column{"pos", &S::pos},
             Column{"gloss", &S::gloss}, Column{"label", &S::label}, Column{"keys", &S::keys},
             Column{"usage", &S::usage});
}

void tagged_word_table(auto& file, auto& words) {
  using W = TaggedWord;
  file.table("words", words, Column{"word", &W::word}, Column{"occurs", &W::occurs},
             Column{"first_sense", &W::first_sense}, Column{"sense_count", &W::sense_count},
             Column{"first_use", &W::first_use}, Column{"use_count", &W::use_count});
}

void layout(auto& file, Is<Tags> auto& tags) {
  file.attribute("made_from", tags.made_from);
  tagged_word_table(file, tags.words);
  layout(file, tags.senses);
  file.attribute("checked", tags.checked);
}

void tagged_use_table(auto& file, auto& uses, Places places) {
  using U = TaggedUse;
  file.table("uses", uses, Column{"document", &U::document}, Column{"weight", &U::weight}, Column{"sense", &U::sense},
             Column{"right", &U::right}, Column{"likely", &U::likely}, Column{"gaps", &U::gaps},
             Column{"similarity", &U::similarity}, Column{"confidence", &U::confidence}, Column{"kind", &U::kind});
  if (places == Places::not_needed) return;
  file.table("uses", uses, Column{"shard", &U::shard}, Column{"word", &U::word}, Column{"words", &U::words});
}

void findings_layout(auto& file, auto& results) {
  using C = Change;
  file.table("changes", results.changes, Column{"epoch", &C::epoch}, Column{"old_sense", &C::old_sense},
             Column{"new_sense", &C::new_sense}, Column{"interval", &C::interval}, Column{"size", &C::size},
             Column{"q", &C::q}, Column{"rank", &C::rank}, Column{"similarity", &C::similarity},
             Column{"confidence", &C::confidence});
  file.table("shifts", results.shifts, Column{"sense", &Shift::sense}, Column{"epoch", &Shift::epoch},
             Column{"before", &Shift::before}, Column{"after", &Shift::after}, Column{"q", &Shift::q});
  file.table("events", results.events, Column{"kind", &Event::kind}, Column{"senses", &Event::senses},
             Column{"epoch", &Event::epoch}, Column{"interval", &Event::interval}, Column{"shares", &Event::shares},
             Column{"uses", &Event::uses}, Column{"q", &Event::q});
  file.table("pairs", results.pairs, Column{"sense", &Pair::sense}, Column{"other_sense", &Pair::other_sense},
             Column{"similarity", &Pair::similarity}, Column{"correlation", &Pair::correlation}, Column{"q", &Pair::q},
             Column{"family", &Pair::family}, Column{"direction", &Pair::direction});
  file.table("forecasts", results.forecasts, Column{"sense", &Forecast::sense}, Column{"share", &Forecast::share},
             Column{"low", &Forecast::low}, Column{"high", &Forecast::high});
}

void layout(auto& file, Is<Results> auto& results) {
  using W = WordSummary;
  file.attribute("made_from", results.made_from);
  file.attribute("plan", results.plan);
  file.attribute("tags", results.tags);
  file.attribute("false_discovery_rate", results.false_discovery_rate);
  file.attribute("least_confidence", results.least_confidence);
  file.attribute("next_epoch", results.next_epoch);
  if (file.has("settings")) file.array("settings", results.settings);
  layout(file, results.shards);
  file.array("epoch_of_document", results.epoch_of_document);
  file.table("epochs", results.epochs, Column{"name", &Epoch::name}, Column{"first_day", &Epoch::first_day},
             Column{"last_day", &Epoch::last_day}, Column{"time", &Epoch::time}, Column{"documents", &Epoch::documents},
             Column{"words", &Epoch::words});
  tagged_word_table(file, results.words);
  file.table("words", results.words, Column{"uses", &W::uses}, Column{"function_uses", &W::function_uses},
             Column{"name_uses", &W::name_uses}, Column{"expression_uses", &W::expression_uses},
             Column{"other_uses", &W::other_uses}, Column{"epochs", &W::epochs}, Column{"verdict", &W::verdict},
             Column{"detectable", &W::detectable}, Column{"reference", &W::reference}, Column{"focus", &W::focus},
             Column{"score", &W::score}, Column{"novelty", &W::novelty}, Column{"jsd", &W::jsd}, Column{"apd", &W::apd},
             Column{"prt", &W::prt});
  layout(file, results.senses);
  file.table("kinds", results.kinds, Column{"word", &KindCount::word}, Column{"kind", &KindCount::kind},
             Column{"epoch", &KindCount::epoch}, Column{"count", &KindCount::count},
             Column{"share", &KindCount::share});
  file.table("shares", results.shares, Column{"sense", &Share::sense}, Column{"epoch", &Share::epoch},
             Column{"count", &Share::count}, Column{"raw_share", &Share::raw_share}, Column{"share", &Share::share},
             Column{"fitted", &Share::fitted}, Column{"low", &Share::low}, Column{"high", &Share::high});
  findings_layout(file, results);
}

template <class Record>
constexpr const char* kind = nullptr;
template <>
constexpr const char* kind<Catalog> = "catalog";
template <>
constexpr const char* kind<Shard> = "shard";
template <>
constexpr const char* kind<std::vector<FormCount>> = kind<Shard>;
template <>
constexpr const char* kind<ShardWords> = kind<Shard>;
template <>
constexpr const char* kind<Plan> = "plan";
template <>
constexpr const char* kind<Calibration> = "calibration";
template <>
constexpr const char* kind<SenseVectors> = "sense vectors";
template <>
constexpr const char* kind<SenseTable> = "senses";
template <>
constexpr const char* kind<Block> = "block";
template <>
constexpr const char* kind<Coverage> = kind<Block>;
template <>
constexpr const char* kind<std::vector<Use>> = kind<Block>;
template <>
constexpr const char* kind<SampledUses> = kind<Block>;
template <>
constexpr const char* kind<UsesAndSamples> = kind<Block>;
template <>
constexpr const char* kind<SketchedUses> = kind<Block>;
template <>
constexpr const char* kind<Induction> = "induced senses";
template <>
constexpr const char* kind<Quotes> = "quotes";
template <>
constexpr const char* kind<Tags> = "tags";
template <>
constexpr const char* kind<Results> = "results";

}  // namespace

template <class Record>
void write(const fs::path& file, const Record& record) {
  Writer writer{file, kind<Record>};
  layout(writer, record);
  writer.commit();
}

template <class Record>
Record read(const fs::path& file) {
  Reader reader{file, kind<Record>};
  Record record;
  layout(reader, record);
  return record;
}

template void write(const fs::path&, const Catalog&);
template void write(const fs::path&, const Shard&);
template void write(const fs::path&, const Plan&);
template void write(const fs::path&, const Calibration&);
template void write(const fs::path&, const SenseVectors&);
template void write(const fs::path&, const SenseTable&);
template void write(const fs::path&, const Block&);
template void write(const fs::path&, const Induction&);
template void write(const fs::path&, const Quotes&);
template void write(const fs::path&, const Results&);

template Catalog read(const fs::path&);
template Shard read(const fs::path&);
template ShardWords read(const fs::path&);
template std::vector<FormCount> read(const fs::path&);
template Plan read(const fs::path&);
template Calibration read(const fs::path&);
template SenseVectors read(const fs::path&);
template SenseTable read(const fs::path&);
template Block read(const fs::path&);
template Coverage read(const fs::path&);
template std::vector<Use> read(const fs::path&);
template SampledUses read(const fs::path&);
template UsesAndSamples read(const fs::path&);
template SketchedUses read(const fs::path&);
template Induction read(const fs::path&);
template Quotes read(const fs::path&);
template Tags read(const fs::path&);
template Results read(const fs::path&);

std::uint64_t read_plan_hash(const fs::path& file) {
  std::uint64_t made_from = 0;
  Reader{file, kind<Plan>}.attribute("made_from", made_from);
  return made_from;
}

TagsWriter::TagsWriter(const fs::path& file) : writer_{file, kind<Tags>} {}

void TagsWriter::add(const std::vector<TaggedUse>& uses) { tagged_use_table(writer_, uses, Places::needed); }

void TagsWriter::finish(const Tags& tags) {
  add({});  // the table exists even where there is no use
  layout(writer_, tags);
  writer_.commit();
}

std::vector<TaggedUse> read_uses(const fs::path& file, std::uint64_t made_from, const TaggedWord& first,
                                 const TaggedWord& last, Places places) {
  return set_aside_if_damaged(file, [&] {
    Reader reader{file, kind<Tags>};
    std::uint64_t found = 0;
    reader.attribute("made_from", found);
    if (found != made_from) throw DamagedFile{file, "it belongs to other results."};
    reader.select(first.first_use, last.first_use + last.use_count - first.first_use);
    std::vector<TaggedUse> uses;
    tagged_use_table(reader, uses, places);
    return uses;
  });
}

}  // namespace sensedrift::store
