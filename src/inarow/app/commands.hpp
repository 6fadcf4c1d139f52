// The commands, each in the file of its name, and what they share.
#pragma once

#include "inarow/game/settings.hpp"
#include "inarow/records/judge.hpp"
#include "support/cli/program.hpp"

namespace inarow::app {

using namespace support::cli;

void add_selfplay_command(Program& program);
void add_replay_command(Program& program);
void add_judge_command(Program& program);
void add_enumerate_command(Program& program);
void add_play_command(Program& program);
void add_bench_command(Program& program);
void add_verify_command(Program& program);

// The options that several commands share, in options.cpp. Each keeps a reference to what it fills
// in.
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

// Boards and verdicts as text and as JSON, in display.cpp.
std::string describe(const Rules& rules);              // "15x15, k = 5, freestyle"
std::string describe(const std::vector<Cell>& cells);  // "0,0 1,1 2,2"
std::string describe(const Rules& rules, const std::vector<Cell>& from);
std::string describe(const Verdict& verdict, const std::vector<Cell>& moves);

// The board after legal `moves`, with numbered rows and columns and `marked` cells in brackets.
std::string draw(const Rules& rules, const std::vector<Cell>& moves,
                 const std::vector<Cell>& marked);

// What to show on a cell.
struct Label {
  Cell cell;
  std::string text;  // empty: its stone
  bool is_marked = false;
};

std::string draw_labelled(const Rules& rules, const std::vector<Cell>& moves,
                          const std::vector<Label>& labels);

Json to_json(const std::vector<Cell>& cells);

// Each of these is an object, to which a command adds its own keys.
Json to_json(const Rules& rules, const std::vector<Cell>& from = {});
Json to_json(const Match& match);

// Adds result, ply and line.
Json& add_verdict(Json& json, const Verdict& verdict);

}  // namespace inarow::app
