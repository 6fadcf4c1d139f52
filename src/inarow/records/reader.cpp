// Reads records of games, from JSON Lines or .psq.
#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <nlohmann/json.hpp>

#include "inarow/game/settings.hpp"
#include "inarow/records/judge.hpp"
#include "inarow/records/record.hpp"
#include "support/error.hpp"
#include "support/lines.hpp"
#include "support/text.hpp"

namespace inarow {
namespace {

using nlohmann::json;
using support::refuse;

const json& field(const json& record, const char* key) {
  const auto found = record.find(key);
  if (found == record.end()) refuse("the record has no \"{}\"; restore it or delete the line", key);
  return *found;
}

bool is_int(const json& value) {
  return value.is_number_integer() &&
         std::abs(value.get<double>()) <= std::numeric_limits<int>::max();
}

int int_field(const json& record, const char* key) {
  const json& value = field(record, key);
  if (!is_int(value)) refuse("\"{}\" must be a small whole number, without quotes or a point", key);
  return value.get<int>();
}

bool flag_field(const json& record, const char* key) {
  const json& value = field(record, key);
  if (!value.is_boolean()) refuse("\"{}\" must be true or false, without quotes", key);
  return value.get<bool>();
}

std::string text_field(const json& record, const char* key) {
  const json& value = field(record, key);
  if (!value.is_string()) refuse("\"{}\" must be a string", key);
  return std::string(support::trimmed(value.get_ref<const std::string&>()));
}

std::vector<Cell> cells_field(const json& record, const char* key) {
  const json& list = field(record, key);
  if (!list.is_array()) refuse("\"{}\" must be a list of [row, column]", key);
  if (list.size() > kMaxRecordMoves)
    refuse("the record has {} moves; the limit is {}", list.size(), kMaxRecordMoves);
  std::vector<Cell> cells;
  for (const json& cell : list) {
    if (!cell.is_array() || cell.size() != 2 || !is_int(cell[0]) || !is_int(cell[1]))
      refuse("in \"{}\", move {} must be [row, column], in small whole numbers", key,
             cells.size() + 1);
    cells.push_back({cell[0].get<int>(), cell[1].get<int>()});
  }
  return cells;
}

using support::quote;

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

bool is_psq_header(std::string_view line) {
  return same_name(line.substr(0, kMagic.size()), kMagic) &&
         line.find_first_of(" \t") == kMagic.size();
}

// Gomocup's .psq: a header with the board's size, a line "x,y,milliseconds" or "x,y" per move, and
// then lines that vary by year, such as the engines' names and the league. This takes one game's
// lines in turn, trimmed and none of them blank.
class PsqParser {
 public:
  PsqParser(std::string_view header, std::uint64_t line_number, const PsqRules& rules);

  void read(std::string_view line);

  // The game, under the rule that applies to it.
  Record finish();

 private:
  PsqRules given_;
  Record record_;
  std::string first_line_after_moves_, league_;
};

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

using support::LineReader;
using Visitor = std::function<void(Record)>;

// The next line that is not blank, trimmed.
std::optional<std::string_view> next_line(LineReader& lines) {
  while (lines.next())
    if (const std::string_view line = support::trimmed(lines.line()); !line.empty()) return line;
  return std::nullopt;
}

void read_json_lines(LineReader& lines, std::string_view first, const Visitor& visit) {
  for (std::optional line = first; line; line = next_line(lines)) {
    Record record = lines.origin().locate([&] { return parse_json_record(*line); });
    record.line = lines.origin().line;
    visit(std::move(record));
  }
}

// A further header starts a further game, so that files may be joined with `cat`.
void read_psq(LineReader& lines, std::string_view header, const PsqRules& rules,
              const Visitor& visit) {
  const support::Origin& here = lines.origin();
  for (std::optional line = header; line;) {
    const support::Origin start = here;
    PsqParser game = here.locate([&] { return PsqParser(*line, here.line, rules); });
    while ((line = next_line(lines)) && !is_psq_header(*line))
      here.locate([&] { game.read(*line); });
    visit(start.locate([&] { return game.finish(); }));
  }
}

}  // namespace

Record parse_json_record(std::string_view line) {
  const json record = json::parse(line, nullptr, /*allow_exceptions=*/false);
  if (!record.is_object())
    refuse("the record is damaged or cut short; each line must be one whole JSON object");
  const int version = int_field(record, "version");
  if (version < 1 || version > kLastRecordVersion)
    refuse("the record has version {}, and this release reads 1 to {}; use a newer one", version,
           kLastRecordVersion);
  const bool names_gravity = version >= 2 || record.contains("gravity");
  const Rules rules = {int_field(record, "width"), int_field(record, "height"),
                       int_field(record, "k"), parse_rule(text_field(record, "rule")),
                       names_gravity && flag_field(record, "gravity")};
  Record parsed = {checked(rules), cells_field(record, "cells")};
  if (record.contains("from")) {
    const std::vector<Cell> from = cells_field(record, "from");
    if (std::ranges::mismatch(from, parsed.cells).in1 != from.end())
      refuse(R"("cells" must hold the whole game, and so start with the moves of "from")");
  }
  if (record.contains("result")) parsed.stated_result = parse_result(text_field(record, "result"));
  return parsed;
}

void read_records(std::istream& in, std::string_view name, const PsqRules& psq,
                  const Visitor& visit) {
  LineReader lines(in, name, kMaxLineBytes);
  const auto first = next_line(lines);
  if (!first) support::refuse("{} is empty; give a file with at least one game", name);
  if (first->starts_with('{')) return read_json_lines(lines, *first, visit);
  if (is_psq_header(*first)) return read_psq(lines, *first, psq, visit);
  lines.origin().refuse(
      "{} starts no record; give JSON Lines from 'selfplay --record', or a Gomocup .psq",
      support::quote(*first));
}

}  // namespace inarow
