#include "nqueens/solvers/split/families/lists.hpp"

namespace nqueens::split {

void generate(const Family& family, std::span<const Half> column_sets, ListRange wanted,
              std::size_t limit, int step, Lists& out, const std::stop_token& stop) {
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
    const Code tag = static_cast<Code>(list) << kListShift;
    family.append_list(column_sets[list], tag, placements);
    const std::size_t padded = (placements.size() + step - 1) / step * step;
    placements.diagonals.resize(padded, kPadding);
    placements.codes.resize(padded, tag);
    out.longest = std::max<std::uint32_t>(out.longest, padded - out.starts.back());
    out.starts.push_back(static_cast<std::uint32_t>(padded));
  }
  out.range = {wanted.first, list};
}

}  // namespace nqueens::split
