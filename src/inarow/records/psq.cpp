#include "inarow/records/psq.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "inarow/game/settings.hpp"
#include "inarow/records/renju.hpp"
#include "support/error.hpp"
#include "support/lines.hpp"
#include "support/parse.hpp"

namespace inarow {
namespace {

using support::quote;
using support::refuse;

constexpr std::string_view kMagic = "piskvorky";

struct League {
  std::string_view name;
  JudgedRule rule;
};

constexpr std::array<League, 5> kLeagues = {{{"freestyle", {}},
                                             {"fastgame", {}},
                                             {"standard", {Rule::kExact}},
                                             {"caro", {Rule::kExact, Variant::kCaro}},
                                             {"renju", {Rule::kExact, Variant::kRenju}}}};

std::optional<int> to_int(std::string_view text) {
  text = support::trimmed(text);
  int value = 0;
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (problem != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::optional<Cell> to_move(std::string_view line) {
  const auto fields = support::split(line, ',');
  if (fields.size() != 2 && fields.size() != 3) return std::nullopt;
  const auto x = to_int(fields[0]), y = to_int(fields[1]);
  if (!x || !y || !to_int(fields.back())) return std::nullopt;
  return Cell{std::max(*y, 0) - 1, std::max(*x, 0) - 1};
}

// "8,", "x,8", "8,x,0" and "8;8;0" are damaged moves. "-1" and "2,Standard1" follow the moves.
bool resembles_a_move(std::string_view line) {
  if (line.find_first_not_of("0123456789,; \t") == std::string_view::npos) return !to_int(line);
  const auto fields = support::split(line, ',');
  return fields.size() > 2 || (fields.size() == 2 && to_int(fields[1]));
}

// "Standard1" of "2,Standard1". An engine's name has no number and comma before it.
std::optional<std::string_view> to_league(std::string_view line) {
  const auto fields = support::split(line, ',');
  if (fields.size() != 2 || !to_int(fields[0])) return std::nullopt;
  return support::trimmed(fields[1]);
}

// The name may go on with a board's size and a division, as "Freestyle15_2" does.
std::optional<JudgedRule> rule_of(std::string_view league) {
  const std::string_view name = league.substr(0, league.find_last_not_of("0123456789_- ") + 1);
  for (const League& known : kLeagues)
    if (same_name(name, known.name)) return known.rule;
  return std::nullopt;
}

}  // namespace

bool is_psq_header(std::string_view line) {
  return same_name(line.substr(0, kMagic.size()), kMagic) &&
         line.find_first_of(" \t") == kMagic.size();
}

PsqParser::PsqParser(std::string_view header, std::uint64_t line_number, const PsqRules& rules)
    : given_(rules) {
  std::string size(header.substr(kMagic.size(), header.find(',') - kMagic.size()));
  std::erase_if(size, [](char c) { return c == ' ' || c == '\t'; });
  if (size.find_first_of("xX") == std::string::npos)
    refuse("the header must give the board's size, as in 'Piskvorky 15x15, 11:11, 0'");
  record_.rules = parse_size(size);
  record_.line = line_number;
}

void PsqParser::read(std::string_view line) {
  const std::optional<Cell> move = to_move(line);
  if (!first_line_after_moves_.empty()) {
    // "1,2020" is a league that is named after its year.
    if (move && (!to_league(line) || is_on_board(record_.rules, *move)))
      refuse("a move follows {}, which is no move; repair that line",
             quote(first_line_after_moves_));
  } else if (move) {
    if (record_.cells.size() == kMaxRecordMoves)
      refuse("the game has too many moves; the limit is {}", kMaxRecordMoves);
    record_.cells.push_back(*move);
    return;
  } else if (resembles_a_move(line)) {
    refuse("the move {} is damaged; it must be x,y,milliseconds or x,y", quote(line));
  } else {
    first_line_after_moves_ = line;
  }
  if (const auto league = to_league(line)) league_ = *league;
}

Record PsqParser::finish() {
  const std::optional<JudgedRule> known = given_.rule ? given_.rule : rule_of(league_);
  if (!known) record_.unknown_league = league_;
  const JudgedRule rule = known.value_or(JudgedRule{});
  const bool renju = rule.variant == Variant::kRenju;
  record_.variant = rule.variant;
  record_.rules.rule = rule.base;
  record_.rules.gravity = given_.gravity;
  record_.rules.k = given_.k.value_or(renju ? kRenjuK : record_.rules.k);
  if (renju && record_.rules.k != kRenjuK)
    refuse("renju is played with k = {}; leave out -k, or choose another --rule", kRenjuK);
  return std::move(record_);
}

}  // namespace inarow
