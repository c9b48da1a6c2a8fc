#include <fmt/format.h>

#include "sensedrift/base/strings.hpp"
#include "sensedrift/corpus/coha.hpp"
#include "sensedrift/corpus/dates.hpp"
#include "sensedrift/corpus/reader.hpp"
#include "support/support.hpp"

namespace sensedrift::testing {
namespace {

using config::YearFrom;

int year(const std::string& path, YearFrom rule = YearFrom::automatic) {
  return corpus::Dater{rule}.year_of(path, path);
}

class Corpus : public ::testing::Test {
 protected:
  /// "year sentence" for each sentence.
  std::vector<std::string> read(const std::string& path, const std::map<std::string, std::string>& options = {}) {
    config::Values values;
    values.set("corpus", path, scratch.path());
    for (const auto& [name, value] : options) values.set(name, value, {});
    const config::Settings settings{values};
    std::vector<std::string> sentences;
    const auto add = [&](const Document& document, const text::SentenceView& sentence) {
      sentences.push_back(fmt::format("{} {}", document.year, sentence.text));
      for (const auto& word : sentence.words) {
        offsets[std::string{word.span().in(sentence.text)}] = sentence.offset + word.offset;
      }
    };
    corpus::read_corpus(corpus::list_files(settings.corpus, "marker"), settings, english(), {add, {}});
    return sentences;
  }

  Scratch scratch;
  std::map<std::string, std::uint64_t> offsets;
};

TEST(Dates, ComeFromTheNearestName) {
  for (const char* path :
       {"c/1851_to-anna.txt", "c/letter-1851.txt", "c/1851-03-04.txt", "c/18510304.txt", "c/04.03.1851.txt",
        "c/1851/a/12.txt", "scans-2024/1851_12345.txt", "c/1850s/1851.txt", "c/1851/1851_1234.txt"}) {
    EXPECT_EQ(year(path), 1851) << path;
  }
}

TEST(Dates, InDoubtAreRefusedWithTheWayOut) {
  EXPECT_THAT(input_error([] { year("c/to-anna.txt"); }),
              AllOf(HasSubstr("c/to-anna.txt has no year"), HasSubstr("1851_to-anna.txt")));
  EXPECT_THAT(input_error([] { year("c/1234_1851.txt"); }), AllOf(HasSubstr("1234, 1851"), HasSubstr("--year-from")));
  EXPECT_THAT(input_error([] { year("c/1851/1234.txt"); }), HasSubstr("lies in the folder 1851"));
  EXPECT_EQ(year("c/1234_1851.txt", YearFrom::last), 1851);
  EXPECT_EQ(year("c/1851_1234.txt", YearFrom::first), 1851);
  EXPECT_EQ(year("c/1851/1234.txt", YearFrom::folder), 1851);
}

TEST_F(Corpus, IsNotDatedByNumbersThatAreNoDates) {
  for (const char* path : {"c/pg1342.txt", "c/1342-0.txt"}) {
    EXPECT_THAT(input_error([&] { year(path); }), HasSubstr("has no year"));
  }
  scratch.write("Scans 2023/to-anna.txt", "Undated.");
  scratch.write("Scans 2023/1851_to-bob.txt", "Dated.");
  EXPECT_THAT(input_error([&] { read("Scans 2023"); }), HasSubstr("to-anna.txt has no year but that of its folder"));
}

TEST_F(Corpus, IsTheSameHoweverItIsPacked) {
  scratch.write("c/1850_é.txt", "One bank. Two banks.");
  scratch.write("c/1900/b.TXT", "begin 644 a\nplant.");
  const auto expected = read("c");
  ASSERT_THAT(expected, ElementsAre("1850 One bank.", "1850 Two banks.", "1900 begin 644 a plant."));
  succeed(scratch.path(), R"(export LC_ALL=C.UTF-8; pack() { cmake -E tar "$@" c/1850_é.txt c/1900/b.TXT; }
    pack cJf c.tar.xz && pack czf c.tgz && pack cf c.zip --format=zip && pack cf c.7z --format=7zip &&
    cmake -E tar cf outer.tar c.zip && cp -r c gz && gzip -r gz)");
  std::setlocale(LC_CTYPE, "C.UTF-8");
  for (const char* packed : {"c.tar.xz", "c.tgz", "c.zip", "c.7z", "outer.tar", "gz"}) {
    EXPECT_EQ(read(packed), expected) << packed;
  }
  EXPECT_THAT(read("gz/1850_é.txt.gz"), ElementsAre("1850 One bank.", "1850 Two banks."));
}

TEST_F(Corpus, LeavesOutWhatIsNoDocumentInOneLine) {
  for (const char* name :
       {".DS_Store", "__MACOSX/1850.txt", "._1850.txt", "README.md", "1850.pdf", "run/marker", "run/1850.txt"}) {
    scratch.write(std::string{"c/"} + name, "\xFF not text");
  }
  scratch.write("c/undated-and-empty.txt", "");
  scratch.write("c/1851.txt", " \n");
  scratch.write("c/1852.txt", "Text.");
  fs::create_directory_symlink(scratch / "c", scratch / "c/loop");
  ::testing::internal::CaptureStderr();
  EXPECT_THAT(read("c"), ElementsAre("1852 Text."));
  const auto log = ::testing::internal::GetCapturedStderr();
  EXPECT_THAT(log, StartsWith("Left out 7 files: "));
  EXPECT_EQ(std::ranges::count(log, '\n'), 1);
}

TEST_F(Corpus, NamesTheLineOfBytesThatDoNotDecode) {
  scratch.write("c/1850.txt", "One.\nTwo.\nA caf\xE9.");
  EXPECT_THAT(input_error([&] { read("c"); }), AllOf(HasSubstr("c/1850.txt, line 3"), HasSubstr("--encoding")));
  EXPECT_THAT(read("c", {{"encoding", "latin1"}}), Contains("1850 A café."));
  EXPECT_THAT(input_error([&] { read("c", {{"encoding", "klingon"}}); }), HasSubstr("no encoding named"));
  scratch.write("c/1850.txt", "\uFEFFA café.");
  EXPECT_THAT(input_error([&] { read("c", {{"encoding", "cp1252"}}); }), HasSubstr("is marked as UTF-8"));
  scratch.write("c/1850.txt", std::string{"H\0i\0.\0", 6});
  EXPECT_THAT(input_error([&] { read("c"); }), HasSubstr("utf-16le"));
  EXPECT_THAT(read("c", {{"encoding", "utf-16le"}}), ElementsAre("1850 Hi."));
}

TEST_F(Corpus, RefusesWhatItCannotRead) {
  EXPECT_THAT(input_error([&] { read("nothing"); }), HasSubstr("does not exist"));
  scratch.write("c/README", "About.");
  EXPECT_THAT(input_error([&] { read("c"); }), HasSubstr("has no text"));
  succeed(scratch.path(), "seq 200000 > 1850.txt && cmake -E tar czf cut.tgz 1850.txt && truncate -s 100000 cut.tgz");
  EXPECT_THAT(input_error([&] { read("cut.tgz"); }), AllOf(HasSubstr("cut.tgz"), HasSubstr("damaged or incomplete")));
}

TEST_F(Corpus, OfCohaNeverJoinsTheSidesOfAGap) {
  const std::string text =
      "@@1947\r\n\ntxt <p> He did n't see the bank @ @ @ @ @ @ @ @ @ @ of the caf\xE9&nbsp;, R&amp;D <P> next plant . ";
  scratch.write("c/fic_1810_1947.txt", text);
  EXPECT_THAT(read("c"), ElementsAre("1810 He didn't see the bank", "1810 of the café , R&D", "1810 next plant ."));
  for (const char* word : {"bank", "plant"}) EXPECT_EQ(offsets.at(word), text.find(word));
}

TEST_F(Corpus, OfCohaMayBeOneLineButNotAnotherEdition) {
  scratch.write("c/mag_1999_12.txt", "##12 A plant . ");
  EXPECT_THAT(read("c"), ElementsAre("1999 A plant ."));
  scratch.write("c/mag_1999_12.txt", "@@12\t##\tfo\nA\ta\tat1\r\n");
  EXPECT_THAT(input_error([&] { read("c"); }), HasSubstr("word/lemma/PoS edition"));
}

TEST_F(Corpus, OfCohaHasNamesThatAllGiveTheirYear) {
  const auto samples = test_data("formats/samples.tar.xz");
  if (samples.empty()) GTEST_SKIP() << "no SENSEDRIFT_TEST_DATA";
  const auto text = succeed(scratch.path(), "tar -xOf '" + samples.string() + "' ./coha/real_file_names.txt");
  const auto names = split(text, "\n");
  ASSERT_GT(names.size(), 4000);
  for (const auto name : names) {
    EXPECT_EQ(corpus::coha::year_in(name), parse_number<int>(name.substr(name.find('_') + 1, 4))) << name;
  }
}

}  // namespace
}  // namespace sensedrift::testing
