// Whether a sum is a count: what the published counts, arithmetic and a ledger say of it.
#pragma once

#include "nqueens/ledger/ledger.hpp"
#include "nqueens/operations/report.hpp"

namespace nqueens {

enum class Verdict {
  kUnchecked,  // nothing is published for this board
  kMatch,
  kMismatch,
  kTooLarge,  // above most_solutions()
  // With no known total, it must lie in plausible_totals(), and all + half_turn + 2 * quarter_turn
  // must be 8 * unique.
  kPassesWeakChecks,
  kOffTrend,
  kFailsModulo8,
};

struct Band {
  Count least = 0, most = 0;
};

constexpr int kLargestProjected = 32;

// Where the count of an open board lies, up to that size. Past the known ones that is from half to
// twice their trend.
Band plausible_totals(int size);

// No count of the board is larger.
Count most_solutions(const Board& board);

// Only a whole sum that nothing speaks against is the count.
struct Total {
  int size = 0;
  Count sum = 0;
  bool complete = false;
  Verdict verdict = Verdict::kUnchecked;
  std::string objection = {};         // why the sum is rejected, if it is
  std::optional<Unit> conflict = {};  // the first unit whose records differ

  Outcome outcome() const {
    return !objection.empty() ? Outcome::kFailed : complete ? Outcome::kDone : Outcome::kIncomplete;
  }

  // The count, if the sum is whole. Throws Mismatch for an objection.
  std::optional<Count> accepted() const {
    if (!objection.empty()) throw Mismatch(objection);
    return complete ? std::optional(sum) : std::nullopt;
  }
};

// A `contradiction` is what else speaks against the sum.
Total judge_total(const Board& board, Count sum, bool complete = true,
                  const std::string& contradiction = "");
Total judge_total(const ledger::Ledger& ledger);

// Whether the whole, undisputed sums among the plans of one board are equal. Empty without two.
std::optional<bool> plans_agree(const std::vector<const ledger::Ledger*>& plans);

// Of one of those plans. If they disagree, none has a count.
Total judge_total(const ledger::Ledger& ledger, const std::vector<const ledger::Ledger*>& plans);
Total judge_total(const ledger::Ledger& ledger, const std::deque<ledger::Ledger>& plans);

// For a run that found all its work done: the instruction set and threads of the run that made the
// last of it. They are empty and 0 if its line does not say.
void credit_to(const ledger::RunLine& line, Setting& setting);

// "the known count", with its source if that is not the OEIS.
std::string_view known_count_name(int size);

}  // namespace nqueens
