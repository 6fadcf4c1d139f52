// The arguments of `count`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "nqueens/cli/board_options.hpp"
#include "nqueens/cli/breakdown.hpp"
#include "nqueens/run/shard.hpp"

namespace nqueens::cli {

struct CountRequest {
  std::optional<int> size;
  std::optional<int> last_size;  // of a range
  BoardOptions constraints;
  std::optional<std::uint64_t> black_rows;
  BreakdownOptions breakdown;
  CountOptions options;
  std::optional<double> time_limit;
  std::optional<std::string> ledger;
  std::optional<Shard> shard;
  bool json = false;

  // The request must outlive the parsing.
  void add_to(Command& command);

  // The boards to count, in order. Refuses arguments that do not fit together or suit any of them.
  std::vector<Board> boards() const;
};

}  // namespace nqueens::cli
