// Seeded random boards, and the plain answers to compare with.
#pragma once

#include <ostream>
#include <random>
#include <vector>

#include "nqueens/solutions.hpp"
#include "nqueens/solvers/rows/rows.hpp"

namespace nqueens {

using Solutions = std::vector<std::vector<int>>;

inline bool allows(const Board& board, int row, int column) {
  return board.allowed(row) >> column & 1;
}

inline std::ostream& operator<<(std::ostream& out, const Board& board) {
  for (int row = 0; row < board.size(); ++row) {
    out << '\n';
    for (int column = 0; column < board.size(); ++column)
      out << (allows(board, row, column) ? '.' : 'X');
  }
  return out;
}

// From nearly open to nearly shut, with up to two placed queens.
inline Board random_board(unsigned seed, int least_size, int most_size) {
  std::mt19937 random(seed);
  const auto below = [&random](int limit) { return static_cast<int>(random() % limit); };
  const int size = least_size + below(most_size - least_size + 1);
  Board board(size);
  const auto square = [&] { return std::pair{below(size), below(size)}; };
  for (int blocks = below(1 + size * size / (1 + below(6))); blocks > 0; --blocks) {
    const auto [row, column] = square();
    board.block(row, column);
  }
  for (int queens = below(4) - 1; queens > 0; --queens) {
    const auto [row, column] = square();
    board.place(row, column);
  }
  return board;
}

// Allows the squares of one solution, and `percent` of the others. The top `fixed_rows` rows allow
// no others.
inline Board planted_board(unsigned seed, int size, unsigned percent, int fixed_rows = 0) {
  std::mt19937 random(seed);
  const std::vector<int> planted = *construct_solution(size);
  Board board(size);
  for (int row = 0; row < size; ++row)
    for (int column = 0; column < size; ++column)
      if (column != planted[row] && (row < fixed_rows || random() % 100 >= percent))
        board.block(row, column);
  return board;
}

inline Solutions plain_solutions(const Board& board) {
  Solutions solutions;
  walk_reference(board, {}, {}, [&](Prefix node) {
    if (std::ssize(node) == board.size()) solutions.emplace_back(node.begin(), node.end());
    return Next::kDeeper;
  });
  return solutions;
}

inline bool solves(const Board& board, std::span<const int> columns) {
  if (std::ssize(columns) != board.size() || !is_solution(columns)) return false;
  for (int row = 0; row < board.size(); ++row)
    if (!allows(board, row, columns[row])) return false;
  return true;
}

// Counts here are small, and GoogleTest cannot print 128 bits.
inline std::uint64_t narrow(Count count) { return static_cast<std::uint64_t>(count); }

}  // namespace nqueens
