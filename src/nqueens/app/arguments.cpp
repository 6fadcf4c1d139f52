#include "nqueens/app/arguments.hpp"

#include "support/error.hpp"
#include "support/lines.hpp"
#include "support/text.hpp"

namespace nqueens {
namespace {

std::pair<int, std::optional<int>> parse_range(std::string_view text, std::string_view what,
                                               int most) {
  const auto number = [&](std::string_view digits) {
    return static_cast<int>(support::parse_number(digits, what, 0, most));
  };
  const std::size_t dots = text.find("..");
  if (dots == std::string_view::npos) return {number(text), std::nullopt};
  const int first = number(text.substr(0, dots)), last = number(text.substr(dots + 2));
  if (first > last)
    support::refuse("the range {0}..{1} runs backwards; write {1}..{0}", first, last);
  return {first, last};
}

}  // namespace

std::pair<int, std::optional<int>> parse_sizes(std::string_view text) {
  return parse_range(text, "N", Board::kMaxSize);
}

UnitRange parse_units(std::string_view text) {
  const auto [first, last] = parse_range(text, "a unit of --units", kMaxUnits - 1);
  return {static_cast<Unit>(first), static_cast<Unit>(last.value_or(first))};
}

Square parse_square(std::string_view text, std::string_view option) {
  const auto parts = support::split(text, ',');
  if (parts.size() != 2)
    support::refuse("{} takes ROW,COLUMN, such as 0,3, not {}", option, support::quote(text));
  const auto line = [option](std::string_view digits, std::string_view what) {
    return static_cast<int>(support::parse_number(support::trimmed(digits),
                                                  fmt::format("the {} of {}", what, option), 0,
                                                  Board::kMaxSize - 1));
  };
  return {line(parts[0], "row"), line(parts[1], "column")};
}

Shard parse_shard(std::string_view text) {
  const auto parts = support::split(text, '/');
  if (parts.size() != 2)
    support::refuse("--shard must be I/K, such as 0/4, not {}", support::quote(text));
  const auto count = support::parse_number(parts[1], "K in --shard I/K", 1, kMaxUnits);
  const auto index = support::parse_number(parts[0], "I in --shard I/K", 0, count - 1);
  return {.index = static_cast<std::uint32_t>(index), .count = static_cast<std::uint32_t>(count)};
}

}  // namespace nqueens
