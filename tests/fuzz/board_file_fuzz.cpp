// Text grids and CSPLib files.
#include "nqueens/formats/board_file.hpp"

#include <sstream>

#include "fuzz/target.hpp"

namespace board_file_fuzz {
namespace {

std::optional<nqueens::Board> read_board(const std::string& text) {
  std::istringstream file(text);
  const auto puzzle = accepted([&] { return nqueens::read_board_file(file, "input"); });
  if (!puzzle) return std::nullopt;
  puzzle->conflict();
  return puzzle->board();  // what the reader accepts must make one
}

void fuzz(const std::string& input) {
  require(read_board(input) == read_board(as_saved_on_windows(input)));
}

FUZZ_TARGET(board_file)

}  // namespace
}  // namespace board_file_fuzz
