// Baseline: random Connect Four on the usual bitboard, one game at a time.
//
//   plain_connect_four GAMES      prints the outcomes, and last the games per second
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>

namespace {

// A column takes seven bits, so that the spare one ends every run.
bool has_four(std::uint64_t stones) {
  std::uint64_t fours = 0;
  for (const int step : {1, 6, 7, 8}) {
    const std::uint64_t twos = stones & stones >> step;
    fours |= twos & twos >> 2 * step;
  }
  return fours != 0;
}

std::uint32_t next_random(std::uint64_t& state) {
  state = state * 6364136223846793005 + 1442695040888963407;
  return state >> 32;
}

}  // namespace

int main(int argc, char** argv) {
  const long games = argc == 2 ? std::strtol(argv[1], nullptr, 10) : 0;
  if (games < 1) {
    std::fputs("usage: plain_connect_four GAMES\n", stderr);
    return 2;
  }
  std::uint64_t state = 1;
  long outcomes[3] = {}, moves = 0;
  const auto start = std::chrono::steady_clock::now();
  for (long game = 0; game < games; ++game) {
    std::uint64_t stones[2] = {};
    int open[7] = {0, 7, 14, 21, 28, 35, 42}, columns = 7, outcome = 2;  // each one's next cell
    for (int player = 0; columns > 0; player ^= 1) {
      int& cell = open[std::uint64_t{next_random(state)} * columns >> 32];
      stones[player] |= std::uint64_t{1} << cell;
      ++moves;
      if (has_four(stones[player])) {
        outcome = player;
        break;
      }
      if (++cell % 7 == 6) cell = open[--columns];
    }
    ++outcomes[outcome];
  }
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
  std::printf("first %ld second %ld draws %ld moves %ld games/s %.0f\n", outcomes[0], outcomes[1],
              outcomes[2], moves, static_cast<double>(games) / seconds.count());
}
