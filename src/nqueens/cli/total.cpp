#include "nqueens/cli/total.hpp"

#include <utility>

#include "nqueens/known.hpp"
#include "support/cli/output.hpp"

namespace nqueens::cli {
namespace {

std::string_view known_count_name(int size) {
  if (size == 28) return "the count that two projects reported in 2026 (not seen in the OEIS)";
  if (size == 29) return "the count that one project reported in 2026 (not seen in the OEIS)";
  return "the known count";
}

bool is_adverse(Verdict verdict) {
  return verdict == Verdict::kMismatch || verdict == Verdict::kFailsModulo8;
}

}  // namespace

Total::Total(const Board& board, Count sum, bool complete, std::string contradiction)
    : size_(board.size()),
      sum_(sum),
      complete_(complete),
      contradiction_(std::move(contradiction)),
      verdict_(complete ? judge_total(board, sum) : Verdict::kUnchecked) {
  if (!contradiction_.empty() && !is_adverse(verdict_)) verdict_ = Verdict::kUnchecked;
}

bool Total::is_rejected() const { return !contradiction_.empty() || is_adverse(verdict_); }

Exit Total::exit() const {
  return is_count() ? Exit::kDone : is_rejected() ? Exit::kNo : Exit::kIncomplete;
}

support::cli::Json Total::json() const {
  support::cli::Json json;
  json.set("n", size_)
      .set(is_count() ? "count" : (is_rejected() ? "rejected_count" : "partial_count"),
           to_string(sum_))
      .set("complete", complete_)
      .set("known", {});
  switch (verdict_) {
    case Verdict::kUnchecked: break;
    case Verdict::kMatch: json.set("known", "match"); break;
    case Verdict::kMismatch: json.set("known", "mismatch"); break;
    case Verdict::kPassesModulo8: json.set("weak_check", "pass"); break;
    case Verdict::kFailsModulo8: json.set("weak_check", "fail"); break;
  }
  return json;
}

std::string Total::checks_passed() const {
  if (verdict_ == Verdict::kMatch) return fmt::format("; matches {}", known_count_name(size_));
  if (verdict_ == Verdict::kPassesModulo8)
    return "; no count is known, and it passes the check modulo 8, which is weak";
  return "";
}

void Total::explain_rejection() const {
  if (!contradiction_.empty()) {
    support::cli::error("MISMATCH: there is no count for N = {}: {}", size_, contradiction_);
    return;
  }
  const std::string objection =
      verdict_ == Verdict::kMismatch
          ? fmt::format("{} is {}", known_count_name(size_), to_string(*known_counts(size_).all))
          : "the symmetric counts rule that out, by the weak check modulo 8";
  support::cli::error(
      "MISMATCH: the total for N = {} is {}, but {}; run 'nqueens verify', and audit any ledger",
      size_, to_string(sum_), objection);
}

}  // namespace nqueens::cli
