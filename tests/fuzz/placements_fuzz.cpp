// What `nqueens check` reads.
#include "nqueens/formats/placements.hpp"

#include <sstream>
#include <tuple>

#include "fuzz/target.hpp"

namespace placements_fuzz {
namespace {

auto inspect(const std::string& text) {
  return accepted([&] {
    std::istringstream file(text);
    const nqueens::Inspection inspection = nqueens::check_placements(file, "input");
    const nqueens::Fault fault = inspection.first_fault.value_or(nqueens::Fault());
    if (!fault.queens.empty()) {
      const nqueens::Square first = fault.queens.at(0), second = fault.queens.at(1);
      const int down = second.row - first.row, across = std::abs(second.column - first.column);
      require(first != second && (down == 0 || across == 0 || down == across));
    }
    return std::tuple(inspection.placements, fault.line, fault.reason, inspection.notes);
  });
}

void fuzz(const std::string& input) {
  require(inspect(input) == inspect(as_saved_on_windows(input)));
}

FUZZ_TARGET(placements)

}  // namespace
}  // namespace placements_fuzz
