#include "inarow/records/record.hpp"

#include "inarow/records/json_record.hpp"
#include "inarow/records/psq.hpp"
#include "support/lines.hpp"

namespace inarow {
namespace {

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
