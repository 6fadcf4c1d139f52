#include "nqueens/solvers/split/families/lists.hpp"

namespace nqueens::split {

void generate(const Family& family, std::span<const Half> column_sets, ListRange wanted,
              std::size_t limit, Lists& out, const std::stop_token& stop) {
  Placements& placements = out.placements;
  placements.diagonals.clear();
  placements.codes.clear();
  out.rows = family.rows();
  out.columns = family.columns();
  out.starts = {0};
  out.longest = 0;
  int list = wanted.first;
  for (; list < wanted.last && placements.size() < limit; ++list) {
    poll(stop);
    family.append_list(column_sets[list], static_cast<Code>(list) << kListShift, placements);
    const auto end = static_cast<std::uint32_t>(placements.size());
    out.longest = std::max(out.longest, end - out.starts.back());
    out.starts.push_back(end);
  }
  out.range = {wanted.first, list};
}

}  // namespace nqueens::split
