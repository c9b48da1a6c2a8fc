#include <sstream>

#include <fmt/ranges.h>

#include "sensedrift/corpus/ngrams.hpp"
#include "sensedrift/spaces/word2vec_file.hpp"
#include "support/support.hpp"

namespace sensedrift::testing {
namespace {

Space space_in(const std::string& bytes) {
  auto file = io::member_of("1850.txt", "1850.txt", bytes);
  return spaces::read_word2vec(file);
}

TEST(Word2vecFiles, KeepEveryBitInBothNotations) {
  const spaces::Vectors vectors = spaces::Vectors::Random(3000, 100);
  std::vector<std::string> words{"银行", "=1+1", "7", "New York"};
  while (words.size() < 3000) words.push_back("w" + std::to_string(words.size()));
  for (const auto notation : {spaces::Notation::text, spaces::Notation::binary}) {
    std::ostringstream out;
    spaces::write_word2vec(out, words, vectors, notation);
    const auto space = space_in(out.str());
    EXPECT_THAT(std::span{space.words}.first(4), ElementsAre("银行", "=1+1", "7", "New_York"));
    EXPECT_TRUE(spaces::rows_of(space) == vectors);
    EXPECT_THAT(input_error([&] { space_in(out.str().substr(0, out.str().size() - 100)); }), HasSubstr("1850.txt"));
  }
}

TEST(Word2vecFiles, AreReadAsOtherProgramsWriteThem) {
  for (const char* text :
       {"2 3\na 1 2 3\n1850 4 5 0.5\n", "a 1 2 3\n1850 4 5 0.5", "\uFEFF2 3\r\na 1 2 3 \r\n\r\n1850 4 5 5e-01 \r\n",
        "a\t1\t2\t3\n1850\t4\t5\t0.5\n", "4 3\na 1 2 3\nabsent 0 0 0\n1850 4 5 .5\na 9 9 9\n"}) {
    const auto space = space_in(text);
    EXPECT_THAT(space.words, ElementsAre("a", "1850")) << text;
    EXPECT_THAT(space.vectors, ElementsAre(1, 2, 3, 4, 5, 0.5)) << text;
  }
  for (const auto& fault : {std::pair{"3 2\na 1 2\n", "its first line says 3"},
                            {"a 1 2\nb 1 2 3\n", "line 2"},
                            {"a 1 2\nb 1 nan\n", "no ordinary number"},
                            {"a 1,5 2,5\n", "line 1"},
                            {"9999999999 300\n", "may have"},
                            {"", "no vectors"}}) {
    EXPECT_THAT(input_error([&] { space_in(fault.first); }), HasSubstr(fault.second));
  }
}

TEST(Ngrams, AreTheSameInAllLayoutsAndCountOnce) {
  const Scratch scratch;
  const auto read = [&](const std::string& text) {
    std::vector<std::string> found;
    corpus::read_ngrams({scratch.write("file", text)}, [&](std::string_view, auto words, auto counts) {
      for (const auto& [year, count] : counts) {
        found.push_back(fmt::format("{} {} {}", fmt::join(words, "+"), year, count));
      }
    });
    return found;
  };
  for (const char* text :
       {"a , b\t1850\t7\t6\t5\na , b\t1900\t2\t1\t1\n\" c d\t1900\t3\t1\t1\n",
        "a , b\t1850\t7\t5\r\na , b\t1900\t2\t1\r\n\r\na_DET , b\t1900\t2\t1\r\n_START_ c d\t1900\t3\t1\r\n",
        "a , b\t1850,7,5\t1900,2,1\na _NOUN_ b\t1850,7,5\nalone .\t1850,1,1\nc d _END_\t1900,3,1"}) {
    EXPECT_TRUE(corpus::looks_like_ngrams(text));
    EXPECT_THAT(read(text), ElementsAre("a+b 1850 7", "a+b 1900 2", "c+d 1900 3"));
  }
  EXPECT_THAT(input_error([&] { read("a b\t1850\t7\t5\na c\t1850\tmany\t5\n"); }), HasSubstr("line 2"));
  EXPECT_FALSE(corpus::looks_like_ngrams("text\tyear\tpage\tline\nA bank.\t1850\t1\t2\n"));
}

}  // namespace
}  // namespace sensedrift::testing
