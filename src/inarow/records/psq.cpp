#include "inarow/records/psq.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "inarow/game/settings.hpp"
#include "inarow/records/renju.hpp"
#include "support/error.hpp"
#include "support/lines.hpp"
#include "support/text.hpp"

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

bool is_letter(char c) { return 'a' <= support::to_lower(c) && support::to_lower(c) <= 'z'; }

// A name has two letters in a row, and no number after a separator. So "h8", "8 8", "(8,8)" and
// "8,8 good" are moves in a wrong form, and "-1", "pela2.zip" and "2,Standard1" are none.
bool resembles_a_move(std::string_view line) {
  if (to_int(line)) return false;
  bool has_digit = false, has_word = false;
  for (char last = ' '; const char c : line) {
    if (support::is_digit(c) && (last == ',' || last == ';')) return true;
    has_digit |= support::is_digit(c);
    has_word |= is_letter(last) && is_letter(c);
    if (!support::is_blank(c) || is_letter(last)) last = c;
  }
  return has_digit && !has_word;
}

// "Standard1" of "2,Standard1". An engine's name has no number and comma before it.
std::optional<std::string_view> to_league(std::string_view line) {
  const auto fields = support::split(line, ',');
  if (fields.size() != 2 || !to_int(fields[0])) return std::nullopt;
  return support::trimmed(fields[1]);
}

bool is_year(std::string_view league) { return league.size() == 4 && to_int(league) >= 1000; }

bool is_engine(std::string_view line) {
  const std::string_view suffix = line.substr(std::min(line.rfind('.'), line.size()));
  return same_name(suffix, ".zip") || same_name(suffix, ".exe");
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
  const auto fields = support::split(header, ',');
  for (std::size_t i = 2; i < fields.size(); ++i)
    if (!fields[i].empty() && (i > 2 || !to_int(fields[i])))
      refuse("the header goes on after its last number; put each move on a line of its own");
  record_.rules = parse_size(size);
  record_.line = line_number;
}

void PsqParser::read(std::string_view line) {
  const std::optional<Cell> move = to_move(line);
  const bool moves_ended = !first_line_after_moves_.empty();
  if (move && !moves_ended) {
    if (record_.cells.size() == kMaxRecordMoves)
      refuse("the game has too many moves; the limit is {}", kMaxRecordMoves);
    record_.cells.push_back(*move);
    return;
  }
  const std::optional<std::string_view> league = to_league(line);
  if (league && is_year(*league) && moves_ended) {
    league_ = *league;
    return;
  }
  if (move)
    refuse("a move follows {}, which is no move; repair that line", quote(first_line_after_moves_));
  // A game without moves is rare, and moves in a form that nobody foresaw would pass for one.
  const bool must_be_a_move =
      record_.cells.empty() && !moves_ended && !is_engine(line) && line != "-1" && !league;
  if (must_be_a_move || resembles_a_move(line))
    refuse("the move {} cannot be read; it must be x,y,milliseconds or x,y, as in 8,8,0",
           quote(line));
  if (!moves_ended) first_line_after_moves_ = line;
  if (league) league_ = *league;
}

Record PsqParser::finish() {
  const std::optional<JudgedRule> known = given_.rule ? given_.rule : rule_of(league_);
  if (!known) record_.unknown_league = league_;
  const JudgedRule rule = known.value_or(JudgedRule{});
  const bool renju = rule.variant == Variant::kRenju;
  record_.variant = rule.variant;
  record_.rules.rule = rule.base;
  record_.rules.k = given_.k.value_or(renju ? kRenjuK : record_.rules.k);
  if (renju && record_.rules.k != kRenjuK)
    refuse("renju is played with k = {}; leave out -k, or choose another --rule", kRenjuK);
  return std::move(record_);
}

}  // namespace inarow
