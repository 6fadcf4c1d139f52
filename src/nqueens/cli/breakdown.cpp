#include "nqueens/cli/breakdown.hpp"

#include "nqueens/known.hpp"
#include "nqueens/run/plan.hpp"
#include "nqueens/solutions/breakdown.hpp"
#include "support/cli/output.hpp"
#include "support/error.hpp"
#include "support/stopwatch.hpp"

namespace nqueens::cli {
namespace {

using support::cli::Json;

Json to_json(const std::vector<Count>& parts) {
  std::vector<Json> items;
  items.reserve(parts.size());
  for (const Count part : parts) items.emplace_back(to_string(part));
  return items;
}

// Empty if nothing is wrong.
std::string check_symmetric(int size, const Breakdown& found) {
  const KnownCounts known = known_counts(size);
  const auto [half_turn, quarter_turn] = *found.symmetric;
  if (known.half_turn.value_or(half_turn) != half_turn ||
      known.quarter_turn.value_or(quarter_turn) != quarter_turn)
    return fmt::format("the half-turn and quarter-turn counts, {} and {}, are not the known ones",
                       to_string(half_turn), to_string(quarter_turn));
  if (!found.unique) return "the total and the symmetric counts give no whole number of classes";
  return "";
}

void add_classes(int size, const CountOptions& options, Breakdown& found) {
  const support::Stopwatch clock;
  try {
    found.symmetric = count_symmetric(size, options);
    found.unique = count_unique(size, *found.total.count, *found.symmetric);
    if (found.contradiction.empty()) found.contradiction = check_symmetric(size, found);
  } catch (const Stopped&) {
    found.total.count.reset();
  }
  found.total.seconds += clock.seconds();
}

}  // namespace

void Breakdown::print(std::string_view prefix) const {
  if (const auto& parts = by_column ? by_column : profile) {
    for (std::size_t index = 0; index < parts->size(); ++index)
      support::cli::print("{}{}\t{}\n", prefix, index, to_string((*parts)[index]));
  } else {
    support::cli::print("{}{}\n", prefix, to_string(unique.value_or(*total.count)));
  }
}

void Breakdown::add_keys(Json& json) const {
  if (unique)
    json.set("unique", to_string(*unique))
        .set("half_turn", to_string(symmetric->half_turn))
        .set("quarter_turn", to_string(symmetric->quarter_turn));
  if (by_column) json.set("by_column", to_json(*by_column));
  if (profile) json.set("profile", to_json(*profile));
}

void BreakdownOptions::add_to(Command& command) {
  command.flag("--unique", "Count up to rotation and reflection", unique)
      .flag("--by-column", "Count for each column of the first-row queen", by_column)
      .flag("--profile", "Count the nodes at each depth of the plain search tree", profile);
}

void BreakdownOptions::check(const Board& board, std::string_view solver, bool json,
                             bool ledger) const {
  if (!json && unique + by_column + profile > 1)
    support::refuse(
        "--unique, --by-column and --profile print different things; give one of "
        "them, or add --json");
  if (unique && !board.is_open())
    support::refuse("--unique needs an open board, since constraints break its symmetry");
  if (ledger && (by_column || profile))
    support::refuse("a ledger holds only the total; leave out {} or --ledger",
                    by_column ? "--by-column" : "--profile");
  if (profile) choose_profile_solver(solver);
}

Breakdown BreakdownOptions::count(const Board& board, const CountOptions& options,
                                  const std::function<CountResult()>& count_total) const {
  Breakdown found;
  if (!by_column && !profile) found.total = count_total();
  if (by_column) {
    CountInParts result = count_by_column(board, options);
    found.total = result.total;
    found.by_column = std::move(result.parts);
  }
  if (profile && (!by_column || found.total.count)) {
    CountInParts result = count_profile(board, options);
    if (found.total.count && result.total.count && found.total.count != result.total.count)
      found.contradiction = "the counts by column and the profile give different totals";
    result.total.seconds += found.total.seconds;
    found.total = result.total;
    found.profile = std::move(result.parts);
  }
  if (unique && found.total.count) add_classes(board.size(), options, found);
  return found;
}

}  // namespace nqueens::cli
