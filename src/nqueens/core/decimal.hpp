// Counts of 128 bits as decimal text.
#pragma once

#include <optional>
#include <string_view>

#include "nqueens/count.hpp"

namespace nqueens {

// The inverse of to_string. Empty unless the text is all digits and fits 128 bits.
std::optional<Count> read_count(std::string_view text);

}  // namespace nqueens
