// What `count` gives beyond the total: --unique, --by-column and --profile.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "nqueens/cli/commands.hpp"
#include "nqueens/count.hpp"
#include "nqueens/solutions/symmetry.hpp"
#include "support/cli/json.hpp"

namespace nqueens::cli {

// The figures for one board.
struct Breakdown {
  CountResult total;  // whole only if all else that was asked for is too
  std::optional<SymmetricCounts> symmetric = {};
  std::optional<Count> unique = {};
  std::optional<std::vector<Count>> by_column = {}, profile = {};

  // Not empty if the figures contradict each other or the known counts: reject the total.
  std::string contradiction = {};

  // For a whole, accepted total. Prints the lines that were asked for, or else the total. `prefix`
  // goes ahead of each line: "N<TAB>" in a range.
  void print(std::string_view prefix = "") const;
  void add_keys(support::cli::Json& json) const;
};

struct BreakdownOptions {
  bool unique = false, by_column = false, profile = false;

  // The options must outlive the parsing.
  void add_to(Command& command);

  bool given() const { return unique || by_column || profile; }

  // Refuses what makes no sense together. Call it before any work.
  void check(const Board& board, std::string_view solver, bool json, bool ledger) const;

  // `count_total` is the count without these flags. It is left out if the parts give the total.
  Breakdown count(const Board& board, const CountOptions& options,
                  const std::function<CountResult()>& count_total) const;
};

}  // namespace nqueens::cli
