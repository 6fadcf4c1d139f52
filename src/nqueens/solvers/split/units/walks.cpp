#include "nqueens/solvers/split/units/walks.hpp"

#include <algorithm>

namespace nqueens::split {
namespace {

// The shortest walk that keeps N = 32 within kMaxUnits.
constexpr std::size_t kPlainSteps = 64;

// How many of the four images of a row set under reversal and colour swap are its rotations.
int self_images(std::uint64_t rows, int n) {
  const std::uint64_t own = necklace(rows, n), mirror = reversed(rows, n), all = first_bits(n);
  int same = 0;
  for (const std::uint64_t image : {rows, mirror, rows ^ all, mirror ^ all})
    same += necklace(image, n) == own;
  return same;
}

}  // namespace

Symmetry symmetry_of(const Board& board) {
  if (!board.is_open() || board.size() < 4) return Symmetry::kNone;
  return board.size() % 2 == 0 ? Symmetry::kEven : Symmetry::kOdd;
}

Walks::Walks(const Board& board, Ranking ranking)
    : board_(board), n_(board.size()), symmetry_(symmetry_of(board)), ranking_(ranking) {
  const int size = half_size(n_, 0);
  if (symmetry_ != Symmetry::kNone)
    for (Half half = 0; half < bit(size); ++half)
      ranks_.push_back(rank_of(half, size, symmetry_ == Symmetry::kEven, ranking));
  odd_halves_.resize(size + 1);
  // Black has as many queens on even columns as on even rows, and white likewise on odd ones.
  // That leaves k black queens on the even rows, and k - n % 2 on the odd rows.
  for (int k = n_ % 2; k <= size; ++k) {
    switch (symmetry_) {
      case Symmetry::kNone: add_plain_walks(k); break;
      case Symmetry::kEven: add_even_walks(k); break;
      case Symmetry::kOdd: add_odd_walks(k); break;
    }
  }
  assert(starts_.size() <= kMaxUnits);
}

// The sets of even or of odd black rows that leave each row an allowed square, by rank.
std::vector<Half> Walks::possible_rows(int parity, int black_queens) const {
  Half never_black = 0, never_white = 0;
  for (int row = parity; row < n_; row += 2) {
    if (!(board_.allowed(row) & black_squares(row))) never_black |= bit(row / 2);
    if (!(board_.allowed(row) & ~black_squares(row))) never_white |= bit(row / 2);
  }
  std::vector<Half> halves = subsets(half_size(n_, parity), black_queens);
  std::erase_if(halves,
                [&](Half black) { return (black & never_black) || (~black & never_white); });
  if (parity == 0) sort_by(halves, [&](Half h) { return rank(h); });
  return halves;
}

void Walks::add_plain_walks(int k) {
  const std::vector<Half>& odd = odd_halves_[k] = possible_rows(1, k - n_ % 2);
  for (const Half even : possible_rows(0, k))
    for (std::size_t i = 0; i < odd.size(); i += kPlainSteps)
      starts_.push_back(static_cast<std::uint32_t>(lines_of(even, odd[i])));
}

// An orbit's leader has no fewer black rows than white ones. Of those members it has the odd half
// of the highest rank, then the least odd half, then the least even half. The odd half of `rows` is
// the least of its rank, and its even half has no higher rank. So only a member with the same odd
// half can come before it.
bool Walks::leads_its_orbit(std::uint64_t rows) const {
  const std::uint64_t mirror = reversed(rows, n_), all = first_bits(n_);
  for (const std::uint64_t image : {rows, mirror, rows ^ all, mirror ^ all}) {
    const std::uint64_t twice = image | image << n_;
    for (int turn = 0; turn < n_; ++turn)
      if (const std::uint64_t member = twice >> turn & all;
          ((member ^ rows) & ~kEvenLines) == 0 && member < rows)
        return false;
  }
  return true;
}

void Walks::add_even_walks(int k) {
  const int size = n_ / 2;
  if (2 * k < size) return;  // the mirror images of other row sets
  const std::vector<Half> halves = possible_rows(0, k);
  for (std::size_t i = 0; i < halves.size(); ++i) {
    const Half odd = halves[i], key = ranks_[odd];
    if (i > 0 && ranks_[halves[i - 1]] == key) continue;
    // Most odd halves have no symmetry, and then fixing one leaves a single member of each orbit.
    const bool rigid = period(odd, size) == size && self_images(odd, size) == 1;
    for (const Half even : halves) {
      if (ranks_[even] > key) break;
      const std::uint64_t rows = lines_of(even, odd);
      if ((rigid && ranks_[even] < key) || leads_its_orbit(rows))
        starts_.push_back(static_cast<std::uint32_t>(rows));
    }
  }
}

// Turning the board upside down pairs up the walks of an odd board. One of each pair counts twice.
int Walks::odd_multiplicity(Half even, Half odd) const {
  for (const int parity : {0, 1}) {
    const int size = half_size(n_, parity);
    const Half half = parity == 0 ? even : odd;
    const std::uint64_t own = necklace(half, size), mirror = necklace(reversed(half, size), size);
    if (own != mirror) return own < mirror ? 2 : 0;
  }
  return 1;
}

void Walks::add_odd_walks(int k) {
  const int odd_size = half_size(n_, 1);
  std::vector<Half> odd_halves = subsets(odd_size, k - 1);
  sort_by(odd_halves, [&](Half half) { return necklace(half, odd_size); });
  for (const Half even : possible_rows(0, k)) {
    if (even != class_of(even, half_size(n_, 0), false)) continue;
    const bool keeps_all = odd_multiplicity(even, 0) == 2;
    for (const Half odd : odd_halves)
      if (keeps_all || odd_multiplicity(even, odd) > 0)
        starts_.push_back(static_cast<std::uint32_t>(lines_of(even, odd)));
  }
}

Half Walks::key(Unit unit) const {
  return rank(half_of(start(unit), symmetry_ == Symmetry::kEven ? 1 : 0));
}

int Walks::steps(Unit unit) const {
  const std::uint64_t rows = start(unit);
  if (symmetry_ == Symmetry::kEven) return period(rows, n_);
  const Half even = half_of(rows, 0);
  if (symmetry_ == Symmetry::kOdd) return period(even, half_size(n_, 0));
  const std::vector<Half>& halves = odd_halves_[std::popcount(even)];
  const std::size_t left = halves.end() - std::ranges::lower_bound(halves, half_of(rows, 1));
  return static_cast<int>(std::min(left, kPlainSteps));
}

std::uint64_t Walks::next_step(std::uint64_t rows) const {
  if (symmetry_ == Symmetry::kEven) return rotated(rows, n_);
  const Half even = half_of(rows, 0), odd = half_of(rows, 1);
  if (symmetry_ == Symmetry::kOdd)
    return lines_of(static_cast<Half>(rotated(even, half_size(n_, 0))),
                    static_cast<Half>(rotated(odd, half_size(n_, 1))));
  return lines_of(even, *std::ranges::upper_bound(odd_halves_[std::popcount(even)], odd));
}

Walk Walks::at(Unit unit) const {
  const std::uint64_t rows = starts_.at(unit);
  const Half even = half_of(rows, 0), odd = half_of(rows, 1);
  Walk walk{.k = std::popcount(even), .steps = {rows}, .key = key(unit), .ranking = ranking_};
  for (int left = steps(unit) - 1; left > 0; --left)
    walk.steps.push_back(next_step(walk.steps.back()));
  if (symmetry_ == Symmetry::kEven) walk.multiplicity = 4 / self_images(rows, n_);
  if (symmetry_ == Symmetry::kOdd) walk.multiplicity = odd_multiplicity(even, odd);
  return walk;
}

}  // namespace nqueens::split
