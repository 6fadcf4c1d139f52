// Baseline: uniformly random freestyle games on an array board, one thread, with a scan
// through the last move after every move.
//
//   plain_selfplay WIDTH HEIGHT K GAMES
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

int main(int argc, char** argv) {
  const auto argument = [&](int index) {
    return argc == 5 ? std::strtol(argv[index], nullptr, 10) : 0;
  };
  const int width = argument(1), height = argument(2), k = argument(3);
  const long games = argument(4);
  if (width < 1 || height < 1 || k < 1 || games < 1) {
    std::fputs("usage: plain_selfplay WIDTH HEIGHT K GAMES\n", stderr);
    return 2;
  }
  const int stride = width + 1;  // one empty column and two empty rows fence the board
  std::vector<signed char> board;
  std::vector<int> cells;
  for (int y = 1; y <= height; ++y)
    for (int x = 1; x <= width; ++x) cells.push_back(y * stride + x);

  std::mt19937_64 random(1);
  long outcomes[3] = {}, moves = 0;
  const auto start = std::chrono::steady_clock::now();
  for (long game = 0; game < games; ++game) {
    board.assign((height + 2) * stride + 1, 0);
    int winner = 0;
    for (int ply = 0; ply < width * height && !winner; ++ply, ++moves) {
      std::swap(cells[ply],
                cells[std::uniform_int_distribution<int>(ply, width * height - 1)(random)]);
      const int cell = cells[ply], player = 1 + ply % 2;
      board[cell] = player;
      for (int step : {1, stride - 1, stride, stride + 1}) {
        int run = 1;
        for (int at = cell + step; board[at] == player; at += step) ++run;
        for (int at = cell - step; board[at] == player; at -= step) ++run;
        if (run >= k) winner = player;
      }
    }
    ++outcomes[winner];
  }
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
  std::printf("first %ld second %ld draws %ld moves %ld\ngames_per_second %.6g\n", outcomes[1],
              outcomes[2], outcomes[0], moves, games / spent.count());
}
