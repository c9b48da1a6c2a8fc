#include <algorithm>

#include "corpus/columns.hpp"
#include "corpus/tei_header.hpp"
#include "corpus/xml_formats.hpp"
#include "sensedrift/base/unicode.hpp"

namespace sensedrift::corpus {
namespace {

enum class Role : std::uint8_t { inline_text, aside, aside_block, block, space };

Role role_of(std::string_view element) {
  static const auto roles = [] {
    StringMap<Role> all;
    for (const auto& [role, list] :
         {std::pair{Role::aside,
                    "note fw del figure desc figDesc formula linkGrp spanGrp interpGrp standOff facsimile "
                    "sourceDoc incident kinesic vocal ptr index metamark"},
          {Role::aside_block, "front back head trailer speaker stage castList gap bibl byline dateline argument"},
          {Role::block,
           "p ab s lg sp div div1 div2 div3 div4 item cell label salute signed opener closer epigraph body"},
          {Role::space, "l lb pb cb space milestone forename surname"}}) {
      for (const auto name : split(list, " ")) all.emplace(name, role);
    }
    return all;
  }();
  const auto found = roles.find(element);
  return found == roles.end() ? Role::inline_text : found->second;
}

Pos pos_among(const io::XmlAttributes& attributes) {
  constexpr std::string_view universal = "UPosTag=";  // ParlaMint's
  const auto features = attributes["msd"];
  if (features.starts_with(universal)) return pos_of_tag(features.substr(universal.size()));
  return pos_of_tag(attributes[attributes["pos"].empty() ? "type" : "pos"]);
}

class Tei final : public XmlFormat {
 public:
  explicit Tei(const Source& source) : source_{source}, out_{source.out} {}

  bool open(std::string_view element, const io::XmlAttributes& attributes) override {
    if (element == "teiHeader" || header_depth_ > 0 || (element == "standOff" && text_depth_ == 0)) {
      ++header_depth_;
      header_.open(element, attributes);
      return true;
    }
    if (element == "teiCorpus") is_collection_ = true;
    if (element == "TEI" || element == "TEI.2") {
      header_ = {};
      id_ = attributes["xml:id"];
    }
    if (element == "text" && text_depth_++ == 0) begin_text();
    return text_depth_ == 0 ? role_of(element) != Role::aside : open_in_text(element, attributes);
  }

  void close(std::string_view element) override {
    if (header_depth_ > 0) {
      --header_depth_;
      return header_.close(element);
    }
    if (element == "text") --text_depth_;
    if (choice_depth_ > 0) return close_in_choice();
    if (element == "u" && text_depth_ > 0) out_.begin(part_of_text(""), layout);
    if (is_token(element) && --word_depth_ == 0) {
      out_.token(trim(word_), lemma_, pos_, std::exchange(joins_, joins_next_));
    }
    if (role_of(element) == Role::block || (element == "seg" && in_utterances_)) out_.boundary();
    if (element == "l") text(" ");
  }

  void text(std::string_view text) override {
    if (header_depth_ > 0) return header_.text(text);
    if (text_depth_ == 0) return;
    if (choice_depth_ > 0) {
      if (choice_depth_ > 1 && reading_.size() < longest_reading) reading_ += text;
      return;
    }
    if (word_depth_ > 0) {
      word_ += unicode::start_of(text, word_.size() < 1000 ? 1000 : 0);
      return;
    }
    // Space is held back, since <lb break="no"/> or a word's join="right" may take it away.
    if (text.starts_with(' ')) has_space_ = true;
    const auto solid = trim(text);
    if (solid.empty()) return;
    if (std::exchange(after_aside_, false) && unicode::is_in_word(unicode::first(solid)) &&
        !unicode::is_unspaced(unicode::first(solid))) {
      has_space_ = true;
    }
    // As a line end, so that a word that it cuts is mended.
    if (std::exchange(at_line_end_, false) && (ends_in_hyphen_ || !joins_)) {
      out_.text("\n");
    } else if (has_space_ && !joins_) {
      out_.text(" ");
    }
    has_space_ = text.ends_with(' ');
    ends_in_hyphen_ = std::u32string_view{U"-¬⸗\u00AD"}.contains(unicode::last(solid));
    joins_ = false;
    out_.text(solid);
  }

 private:
  static constexpr Layout layout{.wrapped = true};
  static constexpr std::size_t longest_reading = std::size_t{1} << 20;

  [[nodiscard]] bool is_token(std::string_view element) const {
    return element == "w" || (element == "pc" && has_words_);
  }

  void close_in_choice() {
    if (--choice_depth_ == 1 && !trim(reading_).empty() && (is_preferred_ || chosen_.empty())) chosen_ = trim(reading_);
    if (choice_depth_ == 1) reading_.clear();
    if (choice_depth_ == 0) text(std::exchange(chosen_, {}));
  }

  void begin_text() {
    whole_ = source_.document();
    whole_.key = id_;
    ++texts_;
    if (is_collection_) whole_.id = id_.empty() ? std::to_string(texts_) : id_;
    header_.describe(whole_, id_.empty() ? whole_.file.substr(whole_.file.rfind('/') + 1) : id_);
    if (is_collection_) whole_.place += ", text " + whole_.id;
    out_.begin(whole_, layout);
  }

  Document part_of_text(std::string_view id) {
    auto part = whole_;
    part.id = id.empty() ? std::to_string(++parts_) : id;
    part.key = id;
    return part;
  }

  bool open_in_text(std::string_view element, const io::XmlAttributes& attributes) {
    if (choice_depth_ > 0 || element == "choice" || element == "app") {
      if (role_of(element) == Role::aside) return false;
      // What an editor made of a word is what a model knows.
      if (++choice_depth_ == 2) is_preferred_ = is_among(element, "corr expan reg lem");
      return true;
    }
    has_words_ |= element == "w";
    if (element == "u") {
      auto utterance = part_of_text(attributes["xml:id"]);
      const auto without_mark = [](std::string_view name) { return name.substr(name.starts_with('#') ? 1 : 0); };
      set_field(utterance.metadata, "speaker", without_mark(attributes["who"]));
      set_field(utterance.metadata, "role", without_mark(attributes["ana"]));
      out_.begin(std::move(utterance), layout);
      in_utterances_ = true;
    }
    if (is_token(element) && word_depth_++ == 0) begin_word(attributes);
    const auto role = role_of(element);
    const auto type = attributes["type"];
    if (role == Role::block || role == Role::aside_block) out_.boundary();
    if (role == Role::space && attributes["break"] == "no") joins_ = true;
    has_space_ |= role == Role::space && !is_among(element, "pb cb milestone");
    at_line_end_ |= element == "lb";
    after_aside_ |= element == "note";
    const bool is_apparatus =
        (element == "div" && (type == "notes" || type == "titlepage" || type == "contents")) ||
        (element == "ref" && (type == "noteAnchor" || attributes["target"].starts_with('#')) && type != "text");
    return role != Role::aside && role != Role::aside_block && !is_apparatus;
  }

  void begin_word(const io::XmlAttributes& attributes) {
    word_.clear();
    lemma_ = attributes["lemma"];
    pos_ = pos_among(attributes);
    const auto join = attributes["join"];
    joins_ |= join == "left" || join == "both";
    joins_next_ = join == "right" || join == "both";
  }

  const Source& source_;
  SectionWriter& out_;
  TeiHeader header_;
  Document whole_;
  std::string id_, word_, lemma_, reading_, chosen_;
  bool is_preferred_ = false, has_words_ = false, at_line_end_ = false, ends_in_hyphen_ = false, after_aside_ = false;
  Pos pos_ = Pos::unknown;
  int header_depth_ = 0, text_depth_ = 0, choice_depth_ = 0, word_depth_ = 0, texts_ = 0, parts_ = 0;
  bool is_collection_ = false, in_utterances_ = false, has_space_ = false, joins_ = false, joins_next_ = false;
};

}  // namespace

std::unique_ptr<XmlFormat> tei_format(const Source& source, std::string_view root) {
  return root == "TEI" || root == "TEI.2" || root == "teiCorpus" ? std::make_unique<Tei>(source) : nullptr;
}

}  // namespace sensedrift::corpus
