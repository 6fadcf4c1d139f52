#pragma once

#include <cstddef>
#include <istream>
#include <optional>
#include <string_view>

#include "nqueens/core/board.hpp"

namespace nqueens {

constexpr std::size_t kMaxBoardFileBytes = 1 << 20;

// Reads a text grid or a CSPLib parameter file, told apart by their content. Refuses a board of
// another size than `size`, if that is given. Messages call the file `name`. `diagonals` is how
// many of the file's diagonals apply, in place of its own number.
Puzzle read_board_file(std::istream& input, std::string_view name,
                       std::optional<int> size = std::nullopt,
                       std::optional<int> diagonals = std::nullopt);

}  // namespace nqueens
