#include "nqueens/split/columns.hpp"

#include <algorithm>

namespace nqueens::split {

Columns::Columns(const Board& board, const Walks& walks, int k)
    : scheme_(scheme_of(board)), even_size_(half_size(board.size(), 0)) {
  const int n = board.size();
  for (const int parity : {0, 1}) {
    const int size = half_size(n, parity);
    // On an odd board only the even columns have classes, and a set stands for its mirror too.
    const bool has_class = scheme_ == Scheme::kEven || parity == 0;
    const auto class_of_set = [&](Half set) { return has_class ? walks.class_of_half(set) : 0; };
    std::vector<Half>& sets = sets_[kBlack][parity] = subsets(size, k - parity * (n % 2));
    if (scheme_ == Scheme::kOdd && parity == 0)
      std::erase_if(sets, [&](Half set) { return reversed(set, size) < set; });
    std::ranges::stable_sort(sets, {}, class_of_set);
    for (const Half set : sets) {
      sets_[kWhite][parity].push_back(static_cast<Half>(set ^ first_bits(size)));
      classes_[parity].push_back(class_of_set(set));
    }
  }
}

int Columns::wanted(int parity, Half key) const {
  return static_cast<int>(std::ranges::upper_bound(classes_[parity], key) -
                          classes_[parity].begin());
}

Weights Columns::weights(Half key, Lists stripe) const {
  Weights weights;
  for (int list = 0; list < wanted(1, key); ++list)
    weights.rows.push_back(scheme_ != Scheme::kEven ? 4 : classes_[1][list] < key ? 2 : 1);
  for (int list = stripe.first; list < stripe.last; ++list) {
    const Half set = sets_[kBlack][0][list];
    const bool has_mirror = scheme_ == Scheme::kOdd && reversed(set, even_size_) != set;
    weights.columns.push_back((classes_[0][list] < key ? 2 : 1) * (has_mirror ? 2 : 1));
  }
  weights.columns.resize(weights.columns.size() + Table::kColumnStep);
  return weights;
}

}  // namespace nqueens::split
