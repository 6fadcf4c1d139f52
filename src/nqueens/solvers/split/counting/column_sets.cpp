#include "nqueens/solvers/split/counting/column_sets.hpp"

#include <algorithm>

namespace nqueens::split {
namespace {

// Of a set and its mirror image just one is kept: where it can be, the same in all their rotations,
// so that a list can slide onto another.
bool yields_to_its_mirror(Half set, int size) {
  const auto mirror = static_cast<Half>(reversed(set, size));
  return std::pair(necklace(mirror, size), set) < std::pair(necklace(set, size), mirror);
}

}  // namespace

ColumnSets::ColumnSets(const Board& board, const Walks& walks, int k, const Tuning& tuning)
    : symmetry_(symmetry_of(board)), n_(board.size()) {
  const int n = board.size();
  for (const int parity : {0, 1}) {
    const int size = half_size(n, parity);
    // On an odd board only the even columns have classes, and a set stands for its mirror too.
    const bool has_class = symmetry_ == Symmetry::kEven || parity == 0;
    const auto rank = [&](Half set) { return has_class ? walks.rank(set) : 0; };
    std::vector<Half>& sets = sets_[kBlack][parity] = subsets(size, k - parity * (n % 2));
    if (symmetry_ == Symmetry::kOdd && parity == 0)
      std::erase_if(sets, [&](Half set) { return yields_to_its_mirror(set, size); });
    // A column that allows one colour only, as that of a placed queen does, rules out half the
    // sets.
    std::array<Half, 2> usable{};
    for (int row = 0; row < n; ++row)
      usable[(row + parity) % 2] |= half_of(board.allowed(row), parity);
    std::erase_if(sets, [&](Half set) {
      return (set & ~usable[kBlack]) || (~set & ~usable[kWhite] & first_bits(size));
    });
    sort_by(sets, rank);
    for (const Half set : sets) {
      sets_[kWhite][parity].push_back(static_cast<Half>(set ^ first_bits(size)));
      ranks_[parity].push_back(rank(set));
    }
  }
  joined_ = sets_;
  if (symmetry_ == Symmetry::kNone || size(1) == 0) return;
  for (const Colour colour : {kBlack, kWhite}) {
    const ListSets& own = sets_[colour];
    const int outer = std::popcount(own[0].front()), inner = std::popcount(own[1].front());
    if (outer + inner < tuning.fold_from) continue;
    const bool halves = inner > 0 && Prices(n, outer, inner).fan_out() >= tuning.halve_from;
    foldings_[colour] = Folding(own, n, halves);
    foldings_[colour].drop_unjoined(joined_[colour]);
  }
}

int ColumnSets::next_cut(int parity, int list) const {
  if (list >= size(parity)) return size(parity);
  return symmetry_ != Symmetry::kNone && list > 0 ? wanted(parity, ranks_[parity][list - 1]) : list;
}

int ColumnSets::wanted(int parity, Half key) const {
  return static_cast<int>(std::ranges::upper_bound(ranks_[parity], key) - ranks_[parity].begin());
}

std::uint32_t ColumnSets::weight(Half key, int parity, int list) const {
  if (parity == 1 && symmetry_ != Symmetry::kEven) return 4;  // the most: the even list decides
  const Half set = sets_[kBlack][parity][list];
  const bool has_mirror = symmetry_ == Symmetry::kOdd && reversed(set, half_size(n_, 0)) != set;
  return (ranks_[parity][list] < key ? 2 : 1) * (has_mirror ? 2 : 1);
}

Weights ColumnSets::weights(Half key, int sliced_parity, ListRange streamed) const {
  Weights weights;
  weights.sliced.resize(wanted(sliced_parity, key));
  weights.streamed.resize(streamed.size() + Table::kWidthStep);
  for (int list = 0; list < std::ssize(weights.sliced); ++list)
    weights.sliced[list] = weight(key, sliced_parity, list);
  for (int list = streamed.first; list < streamed.last; ++list)
    weights.streamed[list - streamed.first] = weight(key, 1 - sliced_parity, list);
  return weights;
}

}  // namespace nqueens::split
