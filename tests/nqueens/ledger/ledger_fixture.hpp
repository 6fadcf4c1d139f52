// The fixture of the tests that run commands on ledgers.
#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <chrono>
#include <fstream>
#include <thread>

#include "harness/process.hpp"
#include "nqueens/ledger/writer.hpp"
#include "nqueens/operations/count.hpp"

namespace nqueens::ledger {

using harness::Outcome;
using harness::read_file;
using testing::HasSubstr;
using testing::Not;

// Commands run in a scratch folder, and name its files plainly.
class LedgerTest : public testing::Test {
 protected:
  std::string here(const std::string& command) const {
    return fmt::format("cd '{}'; {}", folder.path(""), command);
  }
  Outcome run(const std::string& command) const { return harness::run(here(command)); }

  void expect(const std::string& command, int exit, const std::string& out,
              const std::string& message = "") const {
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.exit, exit) << command << "\n" << outcome.err;
    EXPECT_EQ(outcome.out, out) << command;
    EXPECT_THAT(outcome.err, HasSubstr(message)) << command;
  }

  void expect_refused(const std::string& command, const std::string& cause) const {
    harness::expect_refused(here(command), cause);
  }

  CountResult count_here(const Board& board, const std::string& name, CountRequest request) const {
    request.options.ledger = folder.path(name);
    Executor this_process;
    return count_board(board, request, this_process);
  }

  std::string content(const std::string& name) const { return read_file(folder.path(name)); }

  Ledger open(const std::string& name) const {
    Ledger ledger;
    std::ifstream file(folder.path(name), std::ios::binary);
    ledger.read(file, name);
    return ledger;
  }

  std::size_t records_in(const std::string& name) const {
    const std::string text = content(name);
    std::size_t records = 0;
    for (std::size_t at = 0; (at = text.find("\nunit ", at + 1)) != std::string::npos;) ++records;
    return records;
  }

  // False if the ledger does not grow past `records` within a minute.
  bool await_records(const std::string& name, std::size_t records = 0) const {
    for (int tries = 0; tries < 6000 && records_in(name) <= records; ++tries)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    return records_in(name) > records;
  }

  // A ledger with sound checksums and any subtotals, for its first units.
  void forge(const std::string& name, const Problem& problem,
             const std::vector<Count>& subtotals) const {
    std::string text = header(problem);
    for (Unit unit = 0; unit < subtotals.size(); ++unit)
      text += Checksums(problem).sign(record_text({.subtotal = subtotals[unit], .unit = unit}));
    folder.write(name, text);
  }

  harness::Scratch folder;
};

// Its true subtotals are 8, 16, 32 and 36.
inline Problem eight_queens() {
  return {.board = Board(8), .solver = "bitmask", .plan_version = 1, .units = 4};
}

}  // namespace nqueens::ledger
