// The published counts.
#pragma once

#include <optional>

#include "nqueens/count.hpp"

namespace nqueens {

/// The published counts for an open board. A value that is not known is empty.
struct KnownCounts {
  /// OEIS A000170 up to N = 27. Q(28) and Q(29) are 2026 results from project READMEs, not seen in
  /// the OEIS: two projects agree on Q(28), and Q(29) has been computed once.
  std::optional<Count> all;
  /// Up to rotation and reflection: A002562 up to N = 27, and then derived from the other three.
  std::optional<Count> unique;
  std::optional<Count> half_turn;     ///< kept by a half turn, those below included; A032522
  std::optional<Count> quarter_turn;  ///< kept by a quarter turn; A033148
};

/// For checking answers: no solver reads it.
KnownCounts known_counts(int size);

}  // namespace nqueens
