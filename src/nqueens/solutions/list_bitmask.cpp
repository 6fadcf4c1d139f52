// A pipeline of three stages:
//
//   fill the top rows, in order -> complete the last 11 rows, in parallel -> deliver, in order
//
// Eleven rows bound the solutions of a batch, and the pipeline bounds the batches under way.
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <vector>

#include "nqueens/bits.hpp"
#include "nqueens/run/plan.hpp"
#include "nqueens/solutions/attacks.hpp"
#include "nqueens/solutions/listers.hpp"

namespace nqueens {
namespace {

constexpr int kRowsPerBatch = 11;

using Columns = std::array<std::uint8_t, Board::kMaxSize>;

// The solutions that share their top rows.
struct alignas(64) Batch {
  Columns columns{};
  Attacks attacks;
  std::vector<std::uint8_t> solutions;  // end to end
};

// Steps through the ways to fill the top rows.
class Prefixes {
 public:
  Prefixes(const Board& board, int rows) : board_(board), rows_(rows) {
    untried_[0] = board.allowed(0);
  }

  bool next(Batch& batch, const std::stop_token& stop) {
    while (row_ >= 0) {
      poll(stop);
      if (!untried_[row_]) {
        --row_;
        continue;
      }
      columns_[row_] = pop_lowest(untried_[row_]);
      const Attacks below = attacks_[row_].below(bit(columns_[row_]));
      if (row_ + 1 == rows_) {
        batch.columns = columns_;
        batch.attacks = below;
        return true;
      }
      attacks_[++row_] = below;
      untried_[row_] = board_.allowed(row_) & ~below.all();
    }
    return false;
  }

 private:
  const Board& board_;
  int rows_, row_ = 0;
  Columns columns_{};
  std::array<Attacks, Board::kMaxSize> attacks_{};
  std::array<std::uint64_t, Board::kMaxSize> untried_{};
};

class Completer {
 public:
  explicit Completer(const Listing& listing) : listing_(listing), size_(listing.board().size()) {
    for (int row = 0; row < size_; ++row) allowed_[row] = listing.board().allowed(row);
  }

  void complete(Batch& batch, int row) const {
    batch.solutions.clear();
    if (row == size_) return keep(batch);
    const auto [down, left, right] = batch.attacks;
    descend(batch, row, allowed_[row] & ~batch.attacks.all(), down, left, right);
  }

 private:
  // The attacks travel as three arguments, which keeps them in registers.
  void descend(Batch& batch, int row, std::uint64_t open, std::uint64_t down, std::uint64_t left,
               std::uint64_t right) const {
    const std::uint64_t allowed_below = allowed_[row + 1];
    for (; open; open &= open - 1) {
      const Attacks below = Attacks{down, left, right}.below(open & -open);
      batch.columns[row] = std::countr_zero(open);
      if (const std::uint64_t open_below = allowed_below & ~below.all())
        descend(batch, row + 1, open_below, below.down, below.left, below.right);
      else if (row + 1 == size_)
        keep(batch);
    }
  }

  void keep(Batch& batch) const {
    const auto solution = std::span(batch.columns).first(size_);
    if (listing_.wants(solution))
      batch.solutions.insert(batch.solutions.end(), solution.begin(), solution.end());
  }

  const Listing& listing_;
  int size_;
  std::array<std::uint64_t, Board::kMaxSize + 1> allowed_{};  // nothing below the last row
};

}  // namespace

void list_bitmask(Listing& listing) {
  const int size = listing.board().size();
  if (size == 0) return listing.deliver({});
  const int top_rows = std::max(1, size - kRowsPerBatch);
  Prefixes prefixes(listing.board(), top_rows);
  const Completer completer(listing);

  // Batches leave in the order of their entry, so a ring of them is enough.
  std::vector<Batch> ring(std::min(16 * tbb::this_task_arena::max_concurrency(), 1024));
  std::size_t started = 0;
  const auto start = [&](tbb::flow_control& flow) {
    Batch* batch = &ring[started++ % ring.size()];
    if (!prefixes.next(*batch, listing.stop())) flow.stop();
    return batch;
  };
  const auto complete = [&](Batch* batch) {
    completer.complete(*batch, top_rows);
    return batch;
  };
  const auto deliver = [&](const Batch* batch) {
    for (std::span rest = batch->solutions; !rest.empty(); rest = rest.subspan(size))
      listing.deliver(rest.first(size));
    listing.report(std::span(batch->columns).first(top_rows), 1);
  };

  using Mode = tbb::filter_mode;
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::parallel_pipeline(ring.size(),
                         tbb::make_filter<void, Batch*>(Mode::serial_in_order, start) &
                             tbb::make_filter<Batch*, Batch*>(Mode::parallel, complete) &
                             tbb::make_filter<Batch*, void>(Mode::serial_in_order, deliver),
                         context);
}

}  // namespace nqueens
