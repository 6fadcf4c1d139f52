// Checks a file of placements, in the `columns` or the `board` format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <istream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "nqueens/formats/puzzle.hpp"

namespace nqueens {

// The most queens that `solve` prints and `check` reads, and a line that holds them with ease.
constexpr int kMaxQueens = 10'000'000;
constexpr std::size_t kMaxPlacementLineBytes = 128 << 20;

// Why a placement is no solution.
struct Fault {
  std::size_t line = 0;
  std::string reason;
  std::vector<Square> queens = {};  // the two that clash; none for a row without a queen
};

struct Inspection {
  std::uint64_t placements = 0;
  std::optional<Fault> first_fault;
};

// Takes linear time, and memory for one placement. It reads on past a fault, and refuses a file
// that is malformed anywhere or holds no placement. Messages call the file `name`. After each
// megabyte `on_progress` takes the number of placements so far.
Inspection check_placements(std::istream& input, std::string_view name,
                            const std::function<void(std::uint64_t)>& on_progress = {});

}  // namespace nqueens
