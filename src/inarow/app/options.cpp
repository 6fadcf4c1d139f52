// The options that several commands share.
#include <fmt/ranges.h>

#include "inarow/app/commands.hpp"
#include "inarow/game/policy.hpp"

namespace inarow::app {

void add_k_option(Command& command, std::optional<int>& k) {
  command.number("-k", "K", "Stones in a row to win, 1 to 32 (default: the longer side, at most 5)",
                 k, {1, kMaxSide});
}

void add_policy_option(Command& command, const std::string& name, const std::string& help,
                       std::optional<Policy>& policy) {
  command
      .option(name, "POLICY", fmt::format("{}. One of {}", help, fmt::join(policy_names(), ", ")),
              [&policy](const std::string& text) { policy = parse_policy(text); })
      .suggest(policy_names());
}

void add_seed_option(Command& command, const std::string& default_text,
                     std::optional<std::uint64_t>& seed) {
  command.number("--seed", "S", "Seed of the random moves (default: " + default_text + ")", seed,
                 {});
}

void add_gravity_flag(Command& command, bool& gravity) {
  command.flag("--gravity", "A stone falls to the lowest free cell of its column", gravity);
}

void add_from_option(Command& command, std::string& position) {
  command.text("--from", "MOVES",
               "Start with these moves, such as '7,7 7,8', or under gravity the columns '3 3 4'",
               position);
}

void add_engine_options(Command& command, SelfplayOptions& options) {
  const auto read = [&options](const std::string& text) {
    options.engine = parse_engine(text) == EngineKind::kFast ? "fast" : "reference";
  };
  command
      .option("--engine", "ENGINE", "fast (default) or reference; both play the same games", read)
      .suggest({"fast", "reference"});
  add_threads_option(command, options.threads);
  add_isa_option(command, options.isa);
}

void RulesOptions::add_to(Command& command, WithSize with_size) {
  if (with_size == WithSize::kYes)
    command.option("--size", "WxH",
                   "Width and height, or one number for both; 1 to 32 (default: 3)",
                   [this](const std::string& text) { board_ = parse_size(text); });
  add_k_option(command, k_);
  command
      .option("--rule", "RULE", "freestyle: k or more win (default); exact: only k do",
              [this](const std::string& text) { rule_ = parse_rule(text); })
      .suggest({"freestyle", "exact"});
  add_gravity_flag(command, gravity_);
}

Rules RulesOptions::rules_on(const Rules& board) const {
  const Rules rules = {board.width, board.height, k_.value_or(board.k),
                       rule_.value_or(Rule::kFreestyle), gravity_};
  if (!has_room_for_a_line(rules))
    note("warning: no line of {} fits on a {}x{} board, so every game is a draw", rules.k,
         rules.width, rules.height);
  return rules;
}

void MatchOptions::add_to(Command& command, WithSize with_size) {
  rules_.add_to(command, with_size);
  add_from_option(command, from_);
  add_seed_option(command, "0", seed_);
  add_policy_option(command, "--first", "The first player (default: random)", first_);
  add_policy_option(command, "--second", "The second player (default: random)", second_);
}

Match MatchOptions::match_on(const Rules& board) const {
  const Rules rules = rules_.rules_on(board);
  return {rules, first_.value_or(Policy::kRandom), second_.value_or(Policy::kRandom),
          seed_.value_or(0), parse_position(rules, from_)};
}

}  // namespace inarow::app
