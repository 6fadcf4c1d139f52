#include "inarow/records/psq.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "inarow/settings.hpp"
#include "support/error.hpp"
#include "support/lines.hpp"
#include "support/parse.hpp"

namespace inarow {
namespace {

using support::quote;
using support::refuse;

constexpr std::string_view kMagic = "piskvorky";

std::optional<int> to_int(std::string_view text) {
  text = support::trimmed(text);
  int value = 0;
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (problem != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::optional<Cell> to_move(std::string_view line) {
  const auto fields = support::split(line, ',');
  if (fields.size() != 3) return std::nullopt;
  const auto x = to_int(fields[0]), y = to_int(fields[1]);
  if (!x || !y || !to_int(fields[2])) return std::nullopt;
  return Cell{std::max(*y, 0) - 1, std::max(*x, 0) - 1};
}

// "8,8", "8,x,0" and "8;8;0" are damaged moves. "-1" and "2,Standard1" are what follows the moves.
bool resembles_a_move(std::string_view line) {
  const bool only_numbers = line.find_first_not_of("0123456789,; \t") == std::string_view::npos;
  return only_numbers ? !to_int(line) : std::ranges::count(line, ',') >= 2;
}

}  // namespace

bool is_psq_header(std::string_view line) {
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  return std::ranges::equal(line.substr(0, kMagic.size()), kMagic, {}, lower) &&
         line.find_first_of(" \t") == kMagic.size();
}

PsqParser::PsqParser(std::string_view header, std::uint64_t line_number, const PsqRules& rules) {
  std::string size(header.substr(kMagic.size(), header.find(',') - kMagic.size()));
  std::erase_if(size, [](char c) { return c == ' ' || c == '\t'; });
  if (size.find_first_of("xX") == std::string::npos)
    refuse("the header must give the board's size, as in 'Piskvorky 15x15, 11:11, 0'");
  record_.rules = parse_size(size);
  record_.rules.k = rules.k.value_or(record_.rules.k);
  record_.rules.rule = rules.rule;
  record_.line = line_number;
}

void PsqParser::read(std::string_view line) {
  const std::optional<Cell> move = to_move(line);
  if (!first_line_after_moves_.empty()) {
    if (move)
      refuse("a move follows {}, which is no move; repair that line",
             quote(first_line_after_moves_));
  } else if (move) {
    if (record_.cells.size() == kMaxRecordMoves)
      refuse("the game has too many moves; the limit is {}", kMaxRecordMoves);
    record_.cells.push_back(*move);
  } else if (resembles_a_move(line)) {
    refuse("the move {} is damaged; it must be x,y,milliseconds", quote(line));
  } else {
    first_line_after_moves_ = line;
  }
}

}  // namespace inarow
