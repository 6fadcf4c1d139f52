// The names and limits of the settings. Each reader refuses a name that it does not know.
#pragma once

#include <optional>
#include <string_view>

#include "inarow/game/geometry.hpp"
#include "inarow/selfplay.hpp"

namespace inarow {

enum class EngineKind { kFast, kReference };

// What caro and renju add to the rule `exact`. Only the judge knows them.
enum class Variant { kNone, kCaro, kRenju };

struct JudgedRule {
  Rule base = Rule::kFreestyle;
  Variant variant = Variant::kNone;

  friend bool operator==(const JudgedRule&, const JudgedRule&) = default;
};

// Returns what it is given, if that is within the limits.
Rules checked(const Rules& rules);
void check_policies(const Match& match);

std::string_view name_of(Rule rule);
std::string_view name_of(JudgedRule rule);
std::string_view name_of(Policy policy);
std::string_view name_of(Result result);

Rule parse_rule(std::string_view name);
JudgedRule parse_judged_rule(std::string_view name);
Policy parse_policy(std::string_view name);
Result parse_result(std::string_view name);
EngineKind parse_engine(std::string_view name);

// The engine of that name, if it knows the match's policies, and else the reference.
EngineKind choose_engine(const Match& match, std::string_view name);

// Whether `given` is the lower-case `name`, in any case.
bool same_name(std::string_view given, std::string_view name);

// "7x6", or "15" for a square: freestyle on that board, with the default k.
Rules parse_size(std::string_view text);

// What a person types for a move: a row and a column, between any commas, brackets and spaces.
std::optional<Cell> parse_cell(std::string_view text);

}  // namespace inarow
