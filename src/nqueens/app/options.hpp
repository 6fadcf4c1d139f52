// The options that several commands share. Each must outlive the parsing.
#pragma once

#include "nqueens/app/commands.hpp"
#include "nqueens/core/board.hpp"
#include "nqueens/formats/render.hpp"
#include "nqueens/run/share.hpp"

namespace nqueens::app {

// --place, --block, --board and --diagonals.
struct BoardOptions {
  std::vector<Square> queens, blocked;
  std::optional<std::string> file;
  std::optional<int> diagonals;

  void add_to(Command& command);

  bool given() const { return !queens.empty() || !blocked.empty() || file || diagonals; }

  // All the constraints, on a board of size N or else of the file's size. It reads the file, and
  // notes placed queens that rule out every solution.
  Puzzle puzzle(std::optional<int> size) const;

  // The same for placements that bring their own size: without a file, the size is 0.
  Puzzle demands() const;

  Board board(std::optional<int> size) const { return puzzle(size).board(); }

  // One for each size of a range.
  std::vector<Board> boards(int first, int last) const;
};

void add_solver_option(Command& command, std::string& solver);
void add_device_option(Command& command, std::string& device);
void add_plan_option(Command& command, int& plan, const std::string& by_default);
void add_memory_option(
    Command& command, std::uint64_t& memory,
    const std::string& help = "The most to use, such as 8G (default: all that the process may)");
void add_shard_option(Command& command, std::optional<Shard>& shard, std::string_view verb);

// For the commands that print solutions.
struct FormatOption {
  std::optional<Format> named;
  bool json = false;

  // Adds --format and --json.
  void add_to(Command& command, bool with_svg, const std::string& default_help);

  Format value_or(Format fallback) const;
};

}  // namespace nqueens::app
