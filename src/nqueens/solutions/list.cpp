#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "nqueens/core/bits.hpp"
#include "nqueens/solutions/listers.hpp"
#include "nqueens/solutions/symmetry.hpp"
#include "nqueens/solvers/rows/reference.hpp"
#include "nqueens/solvers/tightest/tightest.hpp"
#include "support/error.hpp"
#include "support/threads.hpp"

namespace nqueens {
namespace {

using Lister = void (*)(Listing&);

Lister choose_lister(std::string_view name, const Board& board) {
  // On larger boards, nearly all that a row-by-row search visits is dead ends.
  constexpr int kLargestForBitmask = 20;
  if (name == "auto")
    name = board.size() > kLargestForBitmask || suits_tightest(board) ? "tightest" : "bitmask";
  if (name == "reference") return list_reference;
  if (name == "bitmask") return list_bitmask;
  if (name == "tightest") return list_tightest;
  support::refuse("the solver {} cannot list; choose one of auto, reference, bitmask, tightest",
                  support::quote(name));
}

// Each allowed square of a row is taken to hold an equal share of the work. This is the share up to
// `within` of the solutions that start with `prefix`.
double share_up_to(const Board& board, std::span<const std::uint8_t> prefix, double within) {
  for (int row = static_cast<int>(prefix.size()) - 1; row >= 0; --row) {
    const std::uint64_t allowed = board.allowed(row);
    within = (std::popcount(allowed & first_bits(prefix[row])) + within) / std::popcount(allowed);
  }
  return within;
}

bool has_empty_row(const Board& board) {
  for (int row = 0; row < board.size(); ++row)
    if (board.allowed(row) == 0) return true;
  return false;
}

}  // namespace

Listing::Listing(const Board& board, const SolutionVisitor& visit, const ListOptions& options)
    : board_(board),
      visit_(visit),
      options_(options),
      forward_stop_(options.stop, [this] { source_.request_stop(); }) {
  if (options.unique)
    for (int column = (board.size() + 1) / 2; column < board.size(); ++column)
      board_.block(0, column);
}

// A later solution agrees with `after` down to some row, and there its queen stands further right.
void Listing::run(Lister method) {
  if (options_.after.empty()) {
    piece_ = board_;
    return method(*this);
  }
  const std::vector<std::uint8_t> after(options_.after.begin(), options_.after.end());
  for (int row = static_cast<int>(after.size()) - 1; row >= 0; --row) {
    piece_ = board_;
    for (int above = 0; above < row; ++above) piece_.place(above, after[above]);
    for (int column = 0; column <= after[row]; ++column) piece_.block(row, column);
    if (has_empty_row(piece_)) continue;
    const double is_allowed = (board_.allowed(row) & bit(after[row])) != 0;
    piece_start_ = share_up_to(board_, std::span(after).first(row + 1), is_allowed);
    piece_end_ = share_up_to(board_, std::span(after).first(row), 1);
    method(*this);
  }
}

bool Listing::wants(std::span<const std::uint8_t> columns) const {
  return !options_.unique || is_first_of_class(columns);
}

// A failure is kept aside, or the Stopped of another thread might overtake it.
template <class Call>
void Listing::call_back(Call call) {
  poll(token_);
  try {
    if (call()) return;
  } catch (...) {
    failure_ = std::current_exception();
  }
  source_.request_stop();
  throw Stopped();
}

void Listing::deliver(std::span<const std::uint8_t> columns) {
  std::array<int, Board::kMaxSize> wide;
  std::ranges::copy(columns, wide.begin());
  call_back([&] { return visit_({wide.data(), columns.size()}); });
}

void Listing::report(std::span<const std::uint8_t> prefix, double within) {
  const double fraction = std::lerp(piece_start_, piece_end_, share_up_to(piece_, prefix, within));
  call_back([&] {
    if (options_.on_progress) options_.on_progress(fraction);
    return true;
  });
}

void Listing::rethrow_failure() const {
  if (failure_) std::rethrow_exception(failure_);
}

void list_reference(Listing& listing) {
  constexpr std::size_t kRowsPerReport = 9;
  const std::size_t size = listing.board().size();
  walk_reference(listing.board(), {}, listing.stop(), [&](Prefix node) {
    if (node.size() != size && node.size() + kRowsPerReport != size) return Next::kDeeper;
    const std::vector<std::uint8_t> columns(node.begin(), node.end());
    if (node.size() < size)
      listing.report(columns, 0);
    else if (listing.wants(columns))
      listing.deliver(columns);
    return Next::kDeeper;
  });
}

bool for_each_solution(const Board& board, const SolutionVisitor& visit,
                       const ListOptions& options) {
  if (options.unique && !board.is_open())
    support::refuse("unique solutions need an open board, since constraints break its symmetry");
  const auto is_off = [&board](int column) { return column < 0 || column >= board.size(); };
  if (std::ssize(options.after) > board.size() || std::ranges::any_of(options.after, is_off))
    support::refuse("the solution to resume after is off a board of size {}", board.size());
  const Lister lister = choose_lister(options.solver, board);
  Listing listing(board, visit, options);
  try {
    support::with_threads(support::resolve_threads(options.threads), [&] { listing.run(lister); });
    return true;
  } catch (const Stopped&) {
    listing.rethrow_failure();
    return false;
  }
}

}  // namespace nqueens
