// Some lists of a family, as they come from the generator.
#pragma once

#include <compare>
#include <span>

#include "nqueens/core/stop.hpp"
#include "nqueens/solvers/split/families/family.hpp"

namespace nqueens::split {

// A range of lists, by their positions in a sub-lattice's order of column sets.
struct ListRange {
  int first = 0, last = 0;

  int size() const { return last - first; }
  auto operator<=>(const ListRange&) const = default;
};

struct Lists {
  ListRange range;
  Half rows = 0, columns = 0;         // that the family may use
  std::vector<std::uint32_t> starts;  // of each list, and the end of the last
  std::uint32_t longest = 0;
  Placements placements;

  std::size_t start(int list) const { return starts[list - range.first]; }
  std::size_t length(int list) const { return start(list + 1) - start(list); }
};

// Fills `out` with the first of the wanted lists, and more until it holds `limit` placements.
void generate(const Family& family, std::span<const Half> column_sets, ListRange wanted,
              std::size_t limit, Lists& out, const std::stop_token& stop);

}  // namespace nqueens::split
