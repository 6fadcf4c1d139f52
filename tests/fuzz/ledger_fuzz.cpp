#include <cstddef>
#include <cstdint>
#include <sstream>
#include <stdexcept>
#include <string>

#include "nqueens/ledger/ledger.hpp"
#include "support/parse.hpp"

namespace {

void try_to_read(const std::string& content) {
  std::istringstream in(content);
  try {
    nqueens::ledger::Ledger().read(in, "input");
  } catch (const std::invalid_argument&) {
    return;  // a refusal is a right answer
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace nqueens::ledger;
  const std::string input(reinterpret_cast<const char*>(data), size);
  try_to_read(input);

  // Random bytes never pass a checksum, so the parsers behind it get them sealed too.
  try_to_read(first_line() + '\n' + Seal().close(input));
  const Problem problem{
      .board = nqueens::Board(8), .solver = "bitmask", .plan_version = 1, .units = 4};
  const Seal seal(problem);
  std::string sealed = header(problem);
  for (const std::string_view line : support::split(input, '\n')) sealed += seal.close(line);
  try_to_read(sealed);
  return 0;
}
