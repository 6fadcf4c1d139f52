// Baseline: the published colour-split method in plain scalar code, one thread.
//
//   scalar_split N              Q(N) and the seconds it took
//   scalar_split N STRIDE       times every STRIDE-th row set and projects the whole run
//   scalar_split N STRIDE PINS  the same from a part of each: for even N, where one takes minutes.
//                               The first PINS queens of a colour get one random square, not N/2
//   scalar_split N rows HEX     solutions whose queens stand on black (row + column even)
//                               in exactly the rows of the bit mask HEX
#include <immintrin.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

using u32 = std::uint32_t;
using u64 = std::uint64_t;

namespace {

constexpr u32 kEven = 0x55555555, kOdd = 0xAAAAAAAA;
int n;
u32 all_lines;
std::vector<u32> rank_in_size;  // a set's position among the sets of its size
std::vector<u32> table;

using Clock = std::chrono::steady_clock;
std::size_t pins;
// NOLINTBEGIN(bugprone-throwing-static-initialization): neither can throw
std::mt19937 pin_picker;
Clock::time_point table_cleared;  // pins shorten only what follows it
// NOLINTEND(bugprone-throwing-static-initialization)

u32 reversed(u32 set) {
  u32 out = 0;
  for (int i = 0; i < n; ++i) out |= (set >> i & 1) << (n - 1 - i);
  return out;
}

struct Row {
  int index;
  u32 squares;
};

std::vector<Row> rows_from_centre(u32 set, int colour) {
  std::vector<Row> rows;
  for (int r = 0; r < n; ++r)
    if (set >> r & 1) rows.push_back({r, all_lines & ((r + colour) % 2 ? kOdd : kEven)});
  std::ranges::sort(rows, {}, [](Row row) { return std::abs(2 * row.index - n + 1); });
  for (std::size_t i = 0; i < std::min(pins, rows.size()); ++i)
    rows[i].squares &= 3u << 2 * (pin_picker() % (n / 2));
  return rows;
}

template <class Visit>
void place(const Row* row, const Row* last, u32 columns, u64 rising, u64 falling, Visit& visit) {
  const int r = row->index;
  u32 open = row->squares & ~(columns | u32(rising >> r) | u32(falling >> (n - r)));
  if (row == last) {
    for (; open; open &= open - 1) visit(columns | (open & -open));
    return;
  }
  for (; open; open &= open - 1) {
    const u64 bit = open & -open;
    place(row + 1, last, columns | bit, rising | bit << r, falling | bit << (n - r), visit);
  }
}

template <class Visit>
void for_each_placement(const std::vector<Row>& rows, Visit visit) {
  if (rows.empty()) return visit(0);
  place(rows.data(), &rows.back(), 0, 0, 0, visit);
}

// With `mirror` (odd N), the first black queen stays on the left half and counts twice.
u64 solutions_with_black_rows(u32 black, bool mirror) {
  u32 width = 0, height = 0;
  for (u32 s = 0; s < rank_in_size.size(); ++s) {
    if (s < 1u << n / 2 && std::popcount(s) == std::popcount(black & kOdd)) ++width;
    if (std::popcount(s) == std::popcount(black & kEven)) ++height;
  }
  table.assign(u64{width} * height, 0);
  table_cleared = Clock::now();
  const auto slot = [width](u32 columns) {
    return u64{rank_in_size[_pext_u32(columns, kEven)]} * width +
           rank_in_size[_pext_u32(columns, kOdd)];
  };
  auto rows = rows_from_centre(black, 0);
  if (mirror && !rows.empty()) {
    const u32 squares = rows[0].squares, centre = 1u << n / 2;
    rows[0].squares = squares & (centre - 1);
    for_each_placement(rows, [&](u32 columns) { table[slot(columns)] += 2; });
    rows[0].squares = squares & centre;
  }
  for_each_placement(rows, [&](u32 columns) { ++table[slot(columns)]; });
  u64 sum = 0;
  for_each_placement(rows_from_centre(all_lines ^ black, 1),
                     [&](u32 columns) { sum += table[slot(all_lines ^ columns)]; });
  return sum;
}

bool balanced(u32 black) {
  return std::popcount(black & kEven) - std::popcount(black & kOdd) == n % 2;
}

}  // namespace

int main(int argc, char** argv) {
  n = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 0;
  const bool one_row_set = argc > 3 && std::string(argv[2]) == "rows";
  pins = argc > 3 && !one_row_set ? std::strtol(argv[3], nullptr, 10) : 0;
  if (n < 2 || n > 31 || (pins > 0 && n % 2)) {
    std::fputs("usage: scalar_split N(2..31) [STRIDE [PINS] | rows HEX]\n", stderr);
    return 2;
  }
  all_lines = (1u << n) - 1;
  std::vector<u32> seen(n + 1);
  for (u32 s = 0; s < 1u << (n + 1) / 2; ++s) rank_in_size.push_back(seen[std::popcount(s)]++);

  if (one_row_set) {
    const u32 black = std::stoul(argv[3], nullptr, 16) & all_lines;
    std::printf("%lu\n", balanced(black) ? solutions_with_black_rows(black, false) : 0);
    return 0;
  }

  const u64 stride = argc > 2 ? std::max(1L, std::strtol(argv[2], nullptr, 10)) : 1;
  u64 total = 0, row_sets = 0, timed = 0;
  std::chrono::duration<double> spent{};
  for (u32 black = 0; black <= all_lines; ++black) {
    if (!balanced(black)) continue;
    std::vector<u32> orbit{black, reversed(black)};
    if (n % 2 == 0) orbit.insert(orbit.end(), {all_lines ^ orbit[0], all_lines ^ orbit[1]});
    std::ranges::sort(orbit);
    if (orbit[0] != black || row_sets++ % stride != stride / 2) continue;
    const auto start = Clock::now();
    total += (std::ranges::unique(orbit).begin() - orbit.begin()) *
             solutions_with_black_rows(black, n % 2);
    spent += table_cleared - start + (Clock::now() - table_cleared) * std::pow(n / 2, pins);
    ++timed;
  }
  if (stride == 1 && pins == 0)
    std::printf("count %lu\n", total);
  else
    std::printf("projected from %lu of %lu row sets\n", timed, row_sets);
  std::printf("seconds %.6g\n", spent.count() * row_sets / timed);
}
