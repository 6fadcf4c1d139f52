#include "inarow/game/policy.hpp"

namespace inarow {
namespace {

std::optional<Cell> first_winning_cell(const ReferenceBoard& board, int player) {
  const Rules& rules = board.rules();
  for (const Direction direction : kDirections) {
    for (int i = 0; i < cell_count(rules); ++i) {
      const Cell cell = in_policy_order(rules, direction, i);
      if (is_legal(board, cell) &&
          is_winning_run(rules, board.run(cell, player, direction).length()))
        return cell;
    }
  }
  return std::nullopt;
}

std::optional<Cell> no_move(const ReferenceBoard& /*board*/, int /*player*/) {
  return std::nullopt;
}

std::optional<Cell> blocking_move(const ReferenceBoard& board, int player) {
  return first_winning_cell(board, 1 - player);
}

std::optional<Cell> greedy_move(const ReferenceBoard& board, int player) {
  const std::optional<Cell> win = first_winning_cell(board, player);
  return win ? win : blocking_move(board, player);
}

struct PolicyRow {
  std::string_view name;
  // A legal move, or nothing for a random one.
  std::optional<Cell> (*forced_move)(const ReferenceBoard& board, int player);
  bool has_fast_engine = false;
};

// In the order of the enumerators.
constexpr std::array kPolicies = {
    PolicyRow{"random", no_move, true},
    PolicyRow{"block", blocking_move, true},
    PolicyRow{"greedy", greedy_move, true},
};

const PolicyRow& row_of(Policy policy) { return kPolicies.at(static_cast<std::size_t>(policy)); }

}  // namespace

std::vector<std::string_view> policy_names() {
  std::vector<std::string_view> names(kPolicies.size());
  std::ranges::transform(kPolicies, names.begin(), &PolicyRow::name);
  return names;
}

bool has_fast_engine(const Match& match) {
  return row_of(match.first).has_fast_engine && row_of(match.second).has_fast_engine;
}

std::optional<Cell> forced_move(const ReferenceBoard& board, int player, Policy policy) {
  return row_of(policy).forced_move(board, player);
}

Cell choose_move(const ReferenceBoard& board, int ply, Policy policy, Deck& deck,
                 const Generator& generator) {
  if (const auto forced = forced_move(board, ply % 2, policy)) return *forced;
  for (std::uint32_t attempt = 0; board.rules().gravity; ++attempt)
    if (const auto cell = landing_cell(board, generator.column(ply, attempt, board.rules().width)))
      return *cell;
  for (;; deck.pop_back()) {
    const Cell cell = cell_at(board.rules(), deck.back());
    if (is_legal(board, cell)) return cell;
  }
}

}  // namespace inarow
