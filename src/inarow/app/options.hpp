// The options that several commands share. Each keeps a reference to what it fills in.
#pragma once

#include "inarow/app/commands.hpp"

namespace inarow::app {

void add_k_option(Command& command, std::optional<int>& k);
void add_policy_option(Command& command, const std::string& name, const std::string& help,
                       std::optional<Policy>& policy);
void add_seed_option(Command& command, const std::string& default_text,
                     std::optional<std::uint64_t>& seed);

// --engine, --threads and --isa. No game depends on them.
void add_engine_options(Command& command, SelfplayOptions& options);

void add_gravity_flag(Command& command, bool& gravity);
void add_from_option(Command& command, std::string& position);

enum class WithSize { kYes, kNo };

// --size, -k, --rule and --gravity.
class RulesOptions {
 public:
  void add_to(Command& command, WithSize with_size = WithSize::kYes);

  const Rules& board() const { return board_; }

  // Both warn if k fits no line.
  Rules rules() const { return rules_on(board_); }
  Rules rules_on(const Rules& board) const;

 private:
  Rules board_;
  std::optional<int> k_;
  std::optional<Rule> rule_;
  bool gravity_ = false;
};

// Those, and --from, --seed, --first and --second.
class MatchOptions {
 public:
  void add_to(Command& command, WithSize with_size = WithSize::kYes);
  Match match() const { return match_on(rules_.board()); }
  Match match_on(const Rules& board) const;

 private:
  RulesOptions rules_;
  std::optional<Policy> first_, second_;
  std::optional<std::uint64_t> seed_;
  std::string from_;
};

}  // namespace inarow::app
