// JSON Lines and .psq, and both detectors on the moves that they hold.
#include <sstream>

#include "fuzz/target.hpp"
#include "harness/records.hpp"
#include "inarow/detector.hpp"
#include "inarow/records/judge.hpp"
#include "inarow/records/record.hpp"

namespace inarow_record_fuzz {
namespace {

using namespace inarow;

void compare_detectors(const Record& record) {
  const auto fast = make_fast_detector(record.rules);
  const auto reference = make_reference_detector(record.rules);
  for (const Cell move : record.cells) require(fast->play(move) == reference->play(move));
  require(fast->line() == reference->line());
}

// A variant may refuse a game, but never gives a line that is too short, or one for a fault.
std::string judge_variant(const Record& record) {
  Verdict verdict;
  const auto run = [&] {
    verdict = judge(record.rules, record.cells, record.variant);
    return true;
  };
  if (!accepted(run)) return "refused";
  const bool won = verdict.result == Result::kFirst || verdict.result == Result::kSecond;
  require(won && verdict.fault.empty() ? std::ssize(verdict.line) >= record.rules.k
                                       : verdict.line.empty());
  return std::string(name_of(verdict.result));
}

// The games, as this release would write them.
std::optional<std::string> rewrite(const std::string& text) {
  std::vector<Record> records;
  const auto read = [&] {
    std::istringstream file(text);
    read_records(file, "input", {}, [&](const Record& record) { records.push_back(record); });
    return true;
  };
  if (!accepted(read)) return std::nullopt;

  std::string lines;
  for (const Record& record : records) {
    compare_detectors(record);
    const Game game{record.cells, judge(record.rules, record.cells).result};
    const std::string line = format_record({record.rules}, record.line, game);
    const Record again = parse_json_record(line);
    require(again.rules == record.rules && Game{again.cells, *again.stated_result} == game);
    lines += line + judge_variant(record);
  }
  return lines;
}

void fuzz(const std::string& input) {
  require(rewrite(input) == rewrite(as_saved_on_windows(input)));
}

FUZZ_TARGET(inarow_record)

}  // namespace
}  // namespace inarow_record_fuzz
