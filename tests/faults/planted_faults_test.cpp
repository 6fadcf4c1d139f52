// Each kind of fault is caught by the check that is meant for it, and missed by those that
// docs/long-runs.md says will miss it.
#include <gtest/gtest.h>

#include "nqueens/operations/audit.hpp"
#include "nqueens/operations/count.hpp"
#include "nqueens/operations/solvers.hpp"
#include "nqueens/solvers/split/kernels/join.hpp"
#include "nqueens/solvers/split/kernels/search.hpp"

namespace nqueens::split {
namespace {

enum class Fault { kNone, kNineQueens, kWeight };

Fault planted = Fault::kNone;

}  // namespace

// NOLINTBEGIN(misc-use-internal-linkage): the walker calls them

// If a list has nine queens, it finds each placement twice.
void faulty_fill_lines(const LineSearch& how, std::span<const Line> lines, SearchScratch& scratch,
                       const std::stop_token& stop) {
  fill_lines(how, lines, scratch, stop);
  for (const Line& line : lines)
    if (planted == Fault::kNineQueens && std::popcount(line.even_columns) == 9)
      for (std::size_t cell = 0; cell < how.odd_columns.size(); ++cell)
        for (std::size_t table = 0; table < how.tables; ++table)
          line.first_cells[table][cell * how.cell_stride] *= 2;
}

// Columns whose key equals that of the rows weigh 2, and not 1.
Count faulty_weighted_dot(const support::Isa& isa, const Weights& weights, const Table& a,
                          const Table& b) {
  Weights used = weights;
  if (planted == Fault::kWeight)
    for (auto* side : {&used.sliced, &used.streamed}) std::ranges::replace(*side, 1, 2);
  return weighted_dot(isa, used, a, b);
}

// NOLINTEND(misc-use-internal-linkage)

namespace {

class PlantedFault : public testing::Test {
 protected:
  ~PlantedFault() override { planted = Fault::kNone; }

  // Counts these units, and adds `error` to each record.
  void record(int n, const std::vector<Unit>& units, Count error = 0) {
    const Job job = job_for(Board(n), {});
    audited_.records.adopt(ledger::problem_of(job), "q");
    for (const Unit unit : units) audited_.records.add({job.plan->count(unit, {}) + error, unit});
    units_ = units;
  }

  bool is_caught_by(std::string_view method) {
    const AuditResult result =
        audit(audited_, {.method = std::string(method), .sample = "2", .seed = 1, .units = units_},
              TimeLimit(std::nullopt));
    EXPECT_TRUE(result.complete);
    return !result.differing_units.empty();
  }

  static Count total(int n, int plan = 1) {
    Executor this_process;
    return *count_on(this_process, Board(n), {.plan = plan}, solvers()).count;
  }

 private:
  Audited audited_;
  std::vector<Unit> units_;
};

TEST_F(PlantedFault, NoneRaisesNoAlarm) {
  record(14, {30, 40});
  for (const std::string_view method : {kPlain, kReplay, kParts})
    EXPECT_FALSE(is_caught_by(method));
}

TEST_F(PlantedFault, AChangedRecord) {
  record(14, {30, 40}, 8);
  EXPECT_TRUE(is_caught_by(kReplay));
  EXPECT_TRUE(is_caught_by(kPlain));
  EXPECT_FALSE(is_caught_by(kParts));
}

TEST_F(PlantedFault, AKernelThatErrsOnlyOnListsOfNineQueens) {
  planted = Fault::kNineQueens;
  EXPECT_TRUE(total(16) == 14772512);
  record(25, {194351});
  EXPECT_TRUE(is_caught_by(kParts));
  EXPECT_FALSE(is_caught_by(kReplay));
}

TEST_F(PlantedFault, AWrongWeight) {
  planted = Fault::kWeight;
  record(14, {30, 40});
  EXPECT_TRUE(is_caught_by(kPlain));
  EXPECT_TRUE(is_caught_by(kParts));
  EXPECT_FALSE(is_caught_by(kReplay));
  EXPECT_TRUE(total(14, 1) != total(14, 2));
  EXPECT_THROW(count(Board(14)), Mismatch);
}

}  // namespace
}  // namespace nqueens::split
