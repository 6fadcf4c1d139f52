#include <cstdint>
#include <sstream>
#include <stdexcept>

#include "nqueens/formats/board_file.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::istringstream input(std::string(data, data + size));
  nqueens::Puzzle puzzle;
  try {
    puzzle = nqueens::read_board_file(input, "input");
  } catch (const std::invalid_argument&) {
    return 0;
  }
  // What the reader accepts must make a board.
  puzzle.board();
  puzzle.conflict();
  return 0;
}
