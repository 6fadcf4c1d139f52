// Ledgers. Random bytes never pass a checksum, so the parsers behind it get them sealed too.
#include "nqueens/ledger/ledger.hpp"

#include <set>
#include <sstream>

#include "fuzz/target.hpp"
#include "nqueens/operations/status.hpp"
#include "support/text.hpp"

namespace ledger_fuzz {
namespace {

using namespace nqueens;
using namespace nqueens::ledger;

std::optional<Count> read_sum(const std::string& text) {
  return accepted([&] {
    std::istringstream file(text);
    Ledger ledger;
    ledger.read(file, "input");

    Count sum = 0;
    std::set<Unit> units;
    for (const Entry& entry : ledger.entries()) {
      require(entry.unit < ledger.problem().units &&
              entry.subtotal == ledger.find(entry.unit)->subtotal);
      // `merge -o` writes it again.
      const auto copy = parse_record(record_text(entry.record()));
      require(copy && copy->unit == entry.unit && copy->subtotal == entry.subtotal);
      if (units.insert(entry.unit).second) sum += entry.subtotal;
    }
    require(sum == ledger.tally().sum);
    require(ledger.is_complete() == (units.size() == ledger.problem().units));
    return sum;
  });
}

void fuzz(const std::string& input) {
  require(read_sum(input) == read_sum(as_saved_on_windows(input)));
  read_sum(first_line() + '\n' + Checksums().sign(input));

  const Problem problem{.board = Board(8), .solver = "bitmask", .plan_version = 1, .units = 4};
  const Checksums checksums(problem);
  std::string sealed = header(problem);
  for (const std::string_view line : support::split(input, '\n')) sealed += checksums.sign(line);
  read_sum(sealed);
  accepted([&] {
    std::istringstream file(sealed);
    const Status found =
        status_of({"-"}, {}, [&file](const auto&, const auto& read) { read(file); });
    require(found.ledgers[0].units_done <= found.ledgers[0].share_units);
    require(found.units_confirmed <= found.units_done);
    return true;
  });
}

FUZZ_TARGET(ledger)

}  // namespace
}  // namespace ledger_fuzz
