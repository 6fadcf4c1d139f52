// Checks a file of placements, in the forms that programs print them in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <istream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "nqueens/core/board.hpp"

namespace nqueens {

// A line of this length holds kMaxQueens with ease.
constexpr std::size_t kMaxPlacementLineBytes = 128 << 20;

// Why a placement is no solution.
struct Fault {
  std::size_t line = 0;
  std::string reason;
  std::vector<Square> queens = {};  // two that clash, one that the board forbids, or none
};

struct Inspection {
  std::uint64_t placements = 0;
  std::optional<Fault> first_fault;
  int smallest = kMaxQueens, largest = 0;  // of the placements' sizes
  std::vector<std::string> notes;          // what was skipped, and how doubtful lines were read
};

// Takes linear time, and memory for one placement. It reads on past a fault, and refuses a file
// that is malformed anywhere or holds no placement. Messages call the file `name`. Each placement
// is also held to `demands`, whose size may be 0 for any. Now and then `on_progress` takes the
// number of placements so far.
Inspection check_placements(std::istream& input, std::string_view name, const Puzzle& demands = {},
                            const std::function<void(std::uint64_t)>& on_progress = {});

}  // namespace nqueens
