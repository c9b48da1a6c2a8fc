#pragma once

#include <cstdint>
#include <ostream>
#include <span>
#include <string>

#include "sensedrift/io/bytes.hpp"
#include "sensedrift/spaces/vectors.hpp"

/// The files of Mikolov's word2vec program, which gensim and fastText read and write too.
namespace sensedrift::spaces {

enum class Notation : std::uint8_t { text, binary };

/// A space in a word becomes an underscore.
void write_word2vec(std::ostream& out, std::span<const std::string> words, const VectorsView& vectors,
                    Notation notation);

/// Either notation, and text also without its first line, as GloVe writes it. A vector of zeros marks an absent word,
/// and of a word that comes twice the first counts.
Space read_word2vec(io::Member& file);

}  // namespace sensedrift::spaces
