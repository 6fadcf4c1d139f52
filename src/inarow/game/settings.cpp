#include "inarow/game/settings.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "inarow/game/policy.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace inarow {
namespace {

using support::quote;
using support::refuse;

template <std::size_t kCount>
using Names = std::array<std::string_view, kCount>;

// In the order of the enumerators.
constexpr Names<2> kRules = {"freestyle", "exact"};
constexpr Names<5> kResults = {"unfinished", "first", "second", "draw", "illegal"};
constexpr Names<2> kEngines = {"fast", "reference"};

// The two rules, and then the variants in their order.
constexpr Names<4> kJudgedRules = {kRules[0], kRules[1], "caro", "renju"};

template <class Enum>
Enum parse_name(std::string_view given, std::span<const std::string_view> names,
                std::string_view what) {
  std::string choices;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (same_name(given, names[i])) return static_cast<Enum>(i);
    choices += fmt::format("{}{}", i == 0 ? "" : i + 1 < names.size() ? ", " : " or ", names[i]);
  }
  refuse("unknown {} {}; choose {}", what, quote(given), choices);
}

void check_side(int value, std::string_view what) {
  if (value < 1 || value > kMaxSide)
    refuse("{} must be from 1 to {}, not {}", what, kMaxSide, value);
}

}  // namespace

Rules checked(const Rules& rules) {
  check_side(rules.width, "the width");
  check_side(rules.height, "the height");
  check_side(rules.k, "k");
  if (static_cast<std::size_t>(rules.rule) >= kRules.size()) refuse("the rule is unknown");
  return rules;
}

void check_policies(const Match& match) {
  for (const Policy policy : {match.first, match.second})
    if (static_cast<std::size_t>(policy) >= policy_names().size()) refuse("a policy is unknown");
}

std::string_view name_of(Rule rule) { return kRules.at(static_cast<std::size_t>(rule)); }
std::string_view name_of(Policy policy) {
  return policy_names().at(static_cast<std::size_t>(policy));
}
std::string_view name_of(Result result) { return kResults.at(static_cast<std::size_t>(result)); }

std::string_view name_of(JudgedRule rule) {
  if (rule.variant == Variant::kNone) return name_of(rule.base);
  return kJudgedRules.at(1 + static_cast<std::size_t>(rule.variant));
}

Rule parse_rule(std::string_view name) {
  for (const std::string_view other : {"renju", "caro"})
    if (same_name(name, other))
      refuse("the {} rule is not supported, except to judge a .psq; choose freestyle or exact",
             other);
  return parse_name<Rule>(name, kRules, "rule");
}

JudgedRule parse_judged_rule(std::string_view name) {
  const int index = parse_name<int>(name, kJudgedRules, "rule");
  if (index == 0) return {};
  return {Rule::kExact, static_cast<Variant>(index - 1)};
}

Policy parse_policy(std::string_view name) {
  return parse_name<Policy>(name, policy_names(), "policy");
}
Result parse_result(std::string_view name) { return parse_name<Result>(name, kResults, "result"); }

EngineKind parse_engine(std::string_view name) {
  return parse_name<EngineKind>(name, kEngines, "engine");
}

EngineKind choose_engine(const Match& match, std::string_view name) {
  const EngineKind engine = parse_engine(name);
  return has_fast_engine(match) ? engine : EngineKind::kReference;
}

bool same_name(std::string_view given, std::string_view name) {
  return std::ranges::equal(given, name, {}, support::to_lower);
}

Rules parse_size(std::string_view text) {
  const auto side = [](std::string_view digits, std::string_view what) {
    return static_cast<int>(support::parse_number(digits, what, 1, kMaxSide));
  };
  const std::size_t cross = text.find_first_of("xX");
  const bool square = cross == std::string_view::npos;
  const int width = side(text.substr(0, cross), square ? "the board's size" : "the board's width");
  const int height = square ? width : side(text.substr(cross + 1), "the board's height");
  return {width, height, default_k(width, height)};
}

std::optional<Cell> parse_cell(std::string_view text) {
  const auto skip_filler = [&text] {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r,;()[]"), text.size()));
  };
  Cell cell;
  for (int* number : {&cell.row, &cell.column}) {
    skip_filler();
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), *number);
    if (problem != std::errc() || text.starts_with('-')) return std::nullopt;
    text.remove_prefix(end - text.data());
  }
  skip_filler();
  return text.empty() ? std::optional(cell) : std::nullopt;
}

}  // namespace inarow
