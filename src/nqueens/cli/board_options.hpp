// --place, --block and --board, and the --solver to count that board.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "nqueens/cli/commands.hpp"
#include "nqueens/formats/puzzle.hpp"

namespace nqueens::cli {

struct BoardOptions {
  std::vector<Square> queens, blocked;
  std::optional<std::string> file;

  // The options must outlive the parsing.
  void add_to(Command& command);

  bool given() const { return !queens.empty() || !blocked.empty() || file; }

  // All the constraints, on a board of size N or else of the file's size. It reads the file, and
  // notes placed queens that rule out every solution.
  Puzzle puzzle(std::optional<int> size) const;

  Board board(std::optional<int> size) const { return puzzle(size).board(); }
};

void add_solver_option(Command& command, std::string& solver);

}  // namespace nqueens::cli
