// Damaged input may be refused with an InputError, and may do nothing worse.
// SENSEDRIFT_FUZZ_ROUNDS sets the rounds for each sample; a long run is worth most under the sanitizers.
#include <numeric>
#include <random>

#include "modules/corpus_fixture.hpp"
#include "modules/format_samples.hpp"
#include "sensedrift/base/installation.hpp"
#include "sensedrift/base/unicode.hpp"
#include "sensedrift/config/files.hpp"
#include "sensedrift/config/language_file.hpp"
#include "sensedrift/config/word_list.hpp"
#include "sensedrift/corpus/ngrams.hpp"
#include "sensedrift/plan/repeats.hpp"
#include "sensedrift/spaces/word2vec_file.hpp"
#include "sensedrift/trends/counts_file.hpp"

namespace sensedrift::testing {
namespace {

void mutate(std::string& text, std::mt19937& random) {
  static const auto bits = split(
      "\" \"\" \t \n \r\n , ; < > </ /> & ; = @ @@1 # - / 0 99999999999 1851 { } [ ] é 银 \u093C \u00AD \u2029 _ . ' "
      "\\",
      " ");
  const auto below = [&](std::size_t limit) { return random() % (limit + 1); };
  const auto at = below(text.size());
  switch (random() % 5) {
    case 0:
      text.erase(at, below(12));
      break;
    case 1:
      text.insert(at, text.substr(below(text.size()), below(60)));
      break;
    case 2:
      text.insert(at, 1, static_cast<char>(random() % 128));
      break;
    case 3:
      text.resize(std::max(at, below(text.size())));
      break;
    default:
      text.insert(at, bits[random() % bits.size()]);
  }
}

void fuzz(std::string_view sample, const std::function<void(const std::string&)>& read) {
  const int rounds = parse_number<int>(environment_variable("SENSEDRIFT_FUZZ_ROUNDS").value_or("")).value_or(400);
  std::mt19937 random{1};
  int accepted = 0;
  for (int round = 0; round < rounds; ++round) {
    std::string text{sample};
    for (auto changes = 1 + random() % 3; changes > 0; --changes) mutate(text, random);
    try {
      read(text);
      ++accepted;
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a refusal is right
    } catch (const std::exception& error) {
      FAIL() << error.what() << " on:\n" << text;
    }
  }
  EXPECT_GT(accepted, 0) << sample;
}

using Fuzz = Corpus;

TEST_F(Fuzz, SpacesAndNgrams) {
  using namespace std::string_literals;
  for (const auto& sample :
       {"2 3\na 1 2 3\nb 4 5 6e-1\n"s, "a 1 2 3\nb 4 5 6\n"s, "2 2\na \0\0\x80?\0\0\0@\nb \0\0\0@\0\0\x80?\n"s}) {
    fuzz(sample, [](const std::string& text) {
      auto file = io::member_of("1850.bin", "1850.bin", text);
      const auto space = spaces::read_word2vec(file);
      ASSERT_EQ(spaces::rows_of(space).rows(), space.words.size());
    });
  }
  fuzz("a b c_NOUN\t1850\t7\t5\n_START_ a , b c\t1850,7,5\t1900,2,1\n", [&](const std::string& text) {
    corpus::read_ngrams({scratch.write("ngrams", text)},
                        [](std::string_view, auto words, auto) { ASSERT_LE(words.size(), corpus::longest_ngram); });
  });
}

TEST_F(Fuzz, Corpora) {
  for (const auto& file :
       std::map<std::string, std::string_view>{{"fic_1810_1.txt", samples::coha_text},
                                               {"fic_1810_2.txt", samples::coha_tagged},
                                               {"1_1850.xml", samples::tei},
                                               {"2_1850.xml", samples::parlamint},
                                               {"3_1850.xml", samples::hansard},
                                               {"4_1850.xml", samples::parlparse},
                                               {"1850.conllu", samples::conllu},
                                               {"1850.vrt", samples::vertical},
                                               {"1_1850.txt", samples::word_tag},
                                               {"1850.jsonl", samples::json_lines},
                                               {"1850.csv", samples::table},
                                               {"corpus1/token/dta.txt", "a b_nn .\nc_vb"},
                                               {"2_1850.txt",
                                                "*** START OF THE PROJECT GUTENBERG EBOOK ***\nTo-\nday ſhe did n't. "
                                                "गयी ज़रा 國家\n*** END OF THE PROJECT GUTENBERG EBOOK ***"}}) {
    for (const char* language : {"en", "zh", "hi"}) {
      fuzz(file.second, [&](const std::string& text) {
        for (const auto& sentence : read_file(file.first, text, {{"language", language}})) {
          ASSERT_EQ(unicode::made_valid(sentence), sentence) << text;
        }
      });
    }
  }
}

TEST_F(Fuzz, CohaDatabase) {
  const std::map<std::string, std::string_view> files{{"c/1810.txt", samples::coha_database},
                                                      {"c/lexicon.txt", samples::coha_lexicon},
                                                      {"c/sources.txt", samples::coha_sources}};
  for (const auto& file : files) {
    for (const auto& [other, content] : files) scratch.write(other, content);
    fuzz(file.second, [&](const std::string& text) {
      scratch.write(file.first, text);
      read("c");
    });
  }
}

TEST_F(Fuzz, DatesAndNames) {
  for (const char* sample :
       {"Wed Oct 10 20:19:24 +0000 2018", "3-5 March 1851", "1,851", "03/04/1851..19th century", "200 BC to 185-"}) {
    fuzz(sample, [](const std::string& text) {
      const auto date = io::parse_date(text).value_or(Date{});
      ASSERT_LE(date.first, date.last) << text;
    });
  }
  fuzz("c/1850s/1851/03/a_24.03.1851-1860.txt",
       [](const std::string& text) { corpus::NameDater{{}, {}}.date_of("c/" + text, text); });
}

TEST_F(Fuzz, ListsTablesAndConfiguration) {
  const auto file = [&](const std::string& text, const char* name = "file.csv") {
    return scratch.write(name, text).string();
  };
  fuzz("Mine,\nword,note\nbank,\"a, b\"\nplant,\n", [&](const auto& text) { config::read_word_list(file(text)); });
  fuzz("word\tsense\tpos\tepoch\tcount\ngay\ts\ta\t1850s\t1 200,5\ngay\tt\ta\t2020-03\t2\n",
       [&](const auto& text) { trends::read_counts(settings_with({{"counts", file(text)}})); });
  fuzz("words = ['a']\nperiods = {a = '1810-1860', b = 1900}\nfocus = 1900-01-01\n",
       [&](const auto& text) { config::Settings{config::read_values(file(text))}; });
  fuzz("variant,standard\nto day,today\nज़,ज\n", [&](const auto& text) {
    const text::Speller speller{config::read_language(settings_with({{"spellings", file(text)}}))};
    EXPECT_THAT(speller.standard("To day ज़"), Not(IsEmpty()));
  });
  fuzz("spaces = false\nletters = [['ab', '']]\nspellings = [['a-b', 'c']]\nclitics = 'a b'\n", [&](const auto& text) {
    const text::Speller speller{config::read_language(settings_with({{"language", file(text, "own.toml")}}))};
    EXPECT_THAT(speller.standard("ab a-b ǂ"), Not(IsEmpty()));
  });
  fuzz("form\tlemma\nwent\tgo\n",
       [&](const auto& text) { text::LemmaTable::from_table(file(text), english().speller()); });
  using std::string_view_literals::operator""sv;
  fuzz("SMFC1\0\2\0\4went\xFF\2go\2\1t\1\0"sv,
       [&](const auto& text) { text::LemmaTable::from_simplemma(file(text), english().speller()); });
}

TEST_F(Fuzz, Inventories) {
  Language language;
  language.code = "en";
  for (
      const char* sample :
      {"word,sense,pos,gloss,example,date\na,1,n,x,a b|[[c]],1850\n,,,,a c,\n,,v,y,,\n",
       R"({"word":"a","pos":"noun","lang_code":"en","forms":[{"form":"b"}],"senses":[{"glosses":["x"],"tags":["dated"],)"
       R"("examples":[{"text":"é a","ref":"c. 1850","bold_text_offsets":[[2,3]]}]}]})",
       R"(<LexicalResource><Lemma writtenForm="a" partOfSpeech="n"/><Sense id="a__1.2" n="0" synset="s"><Count>2</Count>)"
       R"(<Example>"a"</Example></Sense><Synset id="s"><Definition>x</Definition>)"
       R"(<SynsetRelation relType="hypernym" target="s"/></Synset></LexicalResource>)"}) {
    fuzz(sample, [&](const std::string& text) {
      const auto file = scratch.write("senses", text);
      for (const auto& entry : inventory::Inventory{{&file, 1}, language, scratch / "none"}.entries("a")) {
        EXPECT_EQ(entry.sense.lemma, "a");
      }
    });
  }
}

/// A tar archive serves as well as a zip, and is easier to make.
TEST_F(Fuzz, Workbooks) {
  const auto workbook = [&](const std::string& part, const std::string& text) {
    std::string header(512, '\0');
    const auto put = [&](std::size_t at, const std::string& value) { value.copy(&header[at], value.size()); };
    put(0, part);
    put(100, "0000644");
    put(124, fmt::format("{:011o}", text.size()));
    put(148, "        0");
    put(148, fmt::format("{:06o}", std::accumulate(header.begin(), header.end(), 0)) + '\0');
    config::read_word_list(scratch.write("a.xlsx", header + text + std::string(2048 - text.size() % 512, '\0')));
  };
  fuzz(R"(<w><row><c r="A1" t="inlineStr"><t>bank</t></c><c r="AB1" t="s" s="1"><v>0</v></c></row></w>)",
       [&](const auto& text) { workbook("xl/worksheets/a.xml", text); });
  fuzz(
      R"(<table><table-row><table-cell table:number-columns-repeated="2"><p>bank</p></table-cell></table-row></table>)",
      [&](const auto& text) { workbook("content.xml", text); });
}

TEST_F(Fuzz, Repeats) {
  std::string sample;
  for (int word = 0; word < 90; ++word) sample += fmt::format("w{}{}", word, word % 11 == 0 ? ". " : " ");
  fuzz(sample, [&](const std::string& text) {
    const Section copy{.text = unicode::made_valid(text)};
    std::vector<plan::Print> prints;
    plan::add_prints({.text = sample}, {0, true, true}, prints);
    plan::add_prints(copy, {1, true, true}, prints);
    auto matches = plan::find_matches(prints, std::array{0U, 1U});
    plan::keep_passages(matches);
    for (const auto span : plan::repeated_spans(copy, matches)) {
      ASSERT_TRUE(span.begin < span.end && span.end <= copy.text.size());
    }
  });
}

}  // namespace
}  // namespace sensedrift::testing
