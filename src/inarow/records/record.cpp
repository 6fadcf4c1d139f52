#include "inarow/records/record.hpp"

#include <ios>

#include "inarow/records/json_record.hpp"
#include "inarow/records/line_reader.hpp"
#include "inarow/records/psq.hpp"
#include "support/error.hpp"

namespace inarow {
namespace {

using support::refuse;
using Visitor = std::function<void(const Record&)>;

void read_json_lines(LineReader& lines, std::string_view first, const Visitor& visit) {
  for (std::optional line = first; line; line = lines.next()) {
    Record record = parse_json_record(*line);
    record.line = lines.number();
    visit(record);
  }
}

// A further header starts a further game, so that files may be joined with `cat`.
void read_psq(LineReader& lines, std::string_view header, const PsqRules& rules,
              const Visitor& visit) {
  for (std::optional line = header; line;) {
    PsqParser game(*line, lines.number(), rules);
    while ((line = lines.next()) && !is_psq_header(*line)) game.read(*line);
    visit(game.record());
  }
}

}  // namespace

void read_records(std::istream& in, std::string_view name, const PsqRules& psq,
                  const Visitor& visit) {
  LineReader lines(in);
  try {
    if (const auto first = lines.next()) {
      if (first->starts_with('{')) return read_json_lines(lines, *first, visit);
      if (is_psq_header(*first)) return read_psq(lines, *first, psq, visit);
      refuse("{} starts no record; give JSON Lines from 'selfplay --record', or a Gomocup .psq",
             support::quote(*first));
    }
  } catch (const std::invalid_argument& problem) {
    refuse("{}, line {}: {}", name, lines.number(), problem.what());
  } catch (const std::ios_base::failure& problem) {
    refuse("cannot read {}: {}", name, problem.code().message());
  }
  refuse("{} is empty; give a file with at least one game", name);
}

}  // namespace inarow
