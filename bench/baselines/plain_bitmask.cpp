// Baseline: textbook bitmask backtracking with the left-right mirror, one thread.
//
//   plain_bitmask N    Q(N) and the seconds it took
#include <chrono>
#include <cinttypes>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

using u32 = std::uint32_t;
using u64 = std::uint64_t;

static u64 completions(u32 free_columns, u32 left, u32 right) {
  if (!free_columns) return 1;
  u64 sum = 0;
  for (u32 open = free_columns & ~(left | right); open; open &= open - 1) {
    const u32 bit = open & -open;
    sum += completions(free_columns ^ bit, (left | bit) << 1, (right | bit) >> 1);
  }
  return sum;
}

int main(int argc, char** argv) {
  const int n = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 0;
  if (n < 1 || n > 24) {
    std::fputs("usage: plain_bitmask N(1..24)\n", stderr);
    return 2;
  }
  const auto start = std::chrono::steady_clock::now();
  u64 total = 0;
  for (int column = 0; 2 * column < n; ++column) {
    const u32 bit = 1u << column;
    total += (2 * column + 1 == n ? 1 : 2) * completions(((1u << n) - 1) ^ bit, bit << 1, bit >> 1);
  }
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
  std::printf("count %" PRIu64 "\nseconds %.6g\n", total, spent.count());
}
