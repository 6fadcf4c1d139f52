// Games as files hold them: reader.cpp reads them, and writer.cpp writes them.
#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "inarow/game/settings.hpp"
#include "inarow/selfplay.hpp"

namespace inarow {

// Version 2 adds gravity and a starting position. Games with neither are written as version 1.
constexpr int kLastRecordVersion = 2;

// Both leave room for moves after the end of the longest game.
constexpr std::size_t kMaxRecordMoves = 2048;
constexpr std::size_t kMaxLineBytes = std::size_t{64} * 1024;

struct Record {
  Rules rules;
  std::vector<Cell> cells;                // may be illegal, even off the board
  std::optional<Result> stated_result{};  // what the file claims
  std::uint64_t line = 0;                 // where it starts in the file, from 1
  Variant variant = Variant::kNone;
  std::string unknown_league{};  // set if that is why the rule is the default

  JudgedRule rule() const { return {rules.rule, variant}; }
};

// What the user says of .psq files, which do not hold it.
struct PsqRules {
  std::optional<int> k{};            // or the default for the board
  std::optional<JudgedRule> rule{};  // or the league's, or freestyle
};

// Calls `visit` with each game of a JSON Lines or .psq text, told apart by their first line.
// Refuses damaged text with a message that starts with `name` and the line.
void read_records(std::istream& in, std::string_view name, const PsqRules& psq,
                  const std::function<void(Record)>& visit);

// One line of JSON Lines, of any version.
Record parse_json_record(std::string_view line);

// As selfplay(), and it gives `write` the records in order, some whole lines at a time.
SelfplayResult record_games(const Match& match, std::uint64_t games, const SelfplayOptions& options,
                            const std::function<void(std::string_view)>& write);

}  // namespace inarow
