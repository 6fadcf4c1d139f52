// Lists the solutions of a board in lexicographic order, by one of three methods. Each works on the
// current oneTBB arena, feeds a Listing, and throws Stopped.
#include <tbb/enumerable_thread_specific.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <exception>
#include <vector>

#include "nqueens/solutions.hpp"
#include "nqueens/solutions/find.hpp"
#include "nqueens/solutions/symmetry.hpp"
#include "nqueens/solvers/rows/rows.hpp"
#include "nqueens/solvers/tightest/tightest.hpp"
#include "support/error.hpp"
#include "support/pipeline.hpp"
#include "support/threads.hpp"

namespace nqueens {
namespace {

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

class Listing;
using Lister = void (*)(Listing&);

// The caller's side of a listing. However that ends early, the method sees only a stop request.
class Listing {
 public:
  Listing(const Board& board, const SolutionVisitor& visit, const ListOptions& options);

  // Has `method` list the board, or in turn each piece of it that comes after `options.after`.
  void run(Lister method);

  // The piece at hand. For unique solutions, without the right half of the first row.
  const Board& board() const { return piece_; }
  const std::stop_token& stop() const { return token_; }

  // Whether a solution belongs in the list. Many threads may ask at once.
  bool wants(std::span<const std::uint8_t> columns) const;

  // These two take one thread at a time, and throw Stopped. `report` says that the work has passed
  // the share `within` of the solutions that start with `prefix`.
  void deliver(std::span<const std::uint8_t> columns);
  void report(std::span<const std::uint8_t> prefix, double within);

  // Throws again what one of the caller's functions threw, if any did.
  void rethrow_failure() const;

 private:
  template <class Call>
  void call_back(Call call);

  Board board_, piece_ = board_;
  double piece_start_ = 0, piece_end_ = 1;  // as shares of the work
  const SolutionVisitor& visit_;
  const ListOptions& options_;
  std::stop_source source_;
  std::stop_token token_ = source_.get_token();
  std::stop_callback<std::function<void()>> forward_stop_;
  std::exception_ptr failure_;
};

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

constexpr int kRowsPerBatch = 11;

// The solutions that share their top rows.
struct alignas(64) Batch {
  QueenColumns columns{};
  std::vector<std::uint8_t> solutions;  // end to end
};

// Completes a batch row by row. Backtracking would spend most of its time on mispredicted
// branches, so the inner loop has none: it always writes a node, and keeps it by advancing a count.
// That shuffles the nodes, and sorting the few solutions restores the order.
class Completer {
 public:
  void complete(const Listing& listing, Batch& batch, int first_row) {
    const Board& board = listing.board();
    const int last_row = board.size() - 1;
    batch.solutions.clear();
    NextRow next;
    for (int row = 0; row < first_row; ++row) next = next.after(bit(batch.columns[row]));
    nodes_[0] = {next, board.allowed(first_row) & next.safe(), 0};
    std::size_t count = nodes_[0].open != 0;
    for (int row = first_row; row < last_row; ++row) count = expand(count, board.allowed(row + 1));

    // One column is left for the last row, so each node is now a solution.
    const auto solved = std::span(nodes_).first(count);
    std::ranges::sort(solved, {}, &Node::columns);
    const auto solution = std::span(batch.columns).first(board.size());
    for (const Node& node : solved) {
      solution[last_row] = std::countr_zero(node.open);
      std::uint64_t columns = node.columns;
      for (int row = last_row - 1; row >= first_row; --row, columns >>= kColumnBits)
        solution[row] = columns & first_bits(kColumnBits);
      if (listing.wants(solution))
        batch.solutions.insert(batch.solutions.end(), solution.begin(), solution.end());
    }
  }

 private:
  static constexpr int kColumnBits = 6;
  static_assert((kRowsPerBatch - 1) * kColumnBits <= 64);

  struct Node {
    NextRow next;
    std::uint64_t open;     // the untried columns of its row; never none
    std::uint64_t columns;  // of the queens below the batch's top rows, the latest lowest
  };

  // Replaces the first `count` nodes by their children, and returns how many those are. Each pass
  // tries one more column of every node that has one.
  std::size_t expand(std::size_t count, std::uint64_t allowed_below) {
    std::size_t born = 0;
    while (count > 0) {
      if (children_.size() < born + count) children_.resize(2 * (born + count));
      Node *const nodes = nodes_.data(), *const children = children_.data();
      std::size_t kept = 0;
      for (std::size_t i = 0; i < count; ++i) {
        const auto [free_columns, falling, rising] = nodes[i].next;
        const std::uint64_t open = nodes[i].open, columns = nodes[i].columns, queen = open & -open;
        nodes[kept] = {{free_columns, falling, rising}, open ^ queen, columns};
        kept += open != queen;
        const NextRow below = NextRow{free_columns, falling, rising}.after(queen);
        const std::uint64_t open_below = allowed_below & below.safe();
        children[born] = {below, open_below, columns << kColumnBits | __builtin_ctzll(open)};
        born += open_below != 0;
      }
      count = kept;
    }
    nodes_.swap(children_);
    return born;
  }

  std::vector<Node> nodes_ = std::vector<Node>(1), children_ = nodes_;
};

// A pipeline of three stages:
//
//   fill the top rows, in order -> complete the last 11 rows, in parallel -> deliver, in order
//
// Eleven rows bound the solutions of a batch, and the pipeline bounds the batches under way.
void list_bitmask(Listing& listing) {
  const int size = listing.board().size();
  if (size <= 1) return list_reference(listing);  // no rows to share out
  const int top_rows = std::max(1, size - kRowsPerBatch);
  RowSearch top(listing.board(), {}, top_rows);
  QueenColumns columns{};
  tbb::enumerable_thread_specific<Completer> completers;

  // Batches leave in the order of their entry, so a ring of them is enough.
  std::vector<Batch> ring(std::min(16 * tbb::this_task_arena::max_concurrency(), 1024));
  std::size_t started = 0;
  const auto start = [&](tbb::flow_control& flow) {
    Batch* batch = &ring[started++ % ring.size()];
    bool is_filled = false;
    while (!is_filled && !top.is_done())
      top.advance(listing.stop(), [&](std::ptrdiff_t row, std::uint64_t queen) {
        columns[row] = std::countr_zero(queen);
        is_filled = row + 1 == top_rows;
        return !is_filled;
      });
    if (!is_filled) flow.stop();
    batch->columns = columns;
    return batch;
  };
  const auto complete = [&](Batch* batch) {
    completers.local().complete(listing, *batch, top_rows);
    return batch;
  };
  const auto deliver = [&](const Batch* batch) {
    for (std::span rest = batch->solutions; !rest.empty(); rest = rest.subspan(size))
      listing.deliver(rest.first(size));
    listing.report(std::span(batch->columns).first(top_rows), 1);
  };

  using Mode = tbb::filter_mode;
  support::run_pipeline(ring.size(),
                        tbb::make_filter<void, Batch*>(Mode::serial_in_order, start) &
                            tbb::make_filter<Batch*, Batch*>(Mode::parallel, complete) &
                            tbb::make_filter<Batch*, void>(Mode::serial_in_order, deliver));
}

// The tightest-line search finds solutions out of order, and going row by row would lose its
// pruning. So it gathers all the solutions below a prefix, and they are sorted. If there are too
// many to hold, it starts again below each longer prefix.
class SortedGathering {
 public:
  explicit SortedGathering(Listing& listing) : listing_(listing) {}

  // `board` has the queens of the first `rows` rows placed.
  void list(const Board& board, int rows) {
    // Room grows with the list, so that the first solutions come soon.
    const std::size_t room = std::clamp(seen_, kLeastRoom, kMostRoom);
    const auto report = [&](const Progress& now) { listing_.report(prefix(rows), now.fraction); };
    if (Gathered found = gather_solutions(board, room, listing_.stop(), report); found.is_all)
      return deliver(found.solutions, rows);

    for (; std::has_single_bit(board.allowed(rows)); ++rows)
      columns_[rows] = std::countr_zero(board.allowed(rows));
    for (std::uint64_t open = board.allowed(rows); open;) {
      columns_[rows] = pop_lowest(open);
      list(Board(board).place(rows, columns_[rows]), rows + 1);
    }
  }

 private:
  static constexpr std::size_t kLeastRoom = 16, kMostRoom = 1 << 17;

  std::span<const std::uint8_t> prefix(int rows) const { return std::span(columns_).first(rows); }

  void deliver(std::vector<QueenColumns>& solutions, int rows) {
    std::ranges::sort(solutions);
    for (const QueenColumns& columns : solutions) {
      const auto solution = std::span(columns).first(listing_.board().size());
      if (listing_.wants(solution)) listing_.deliver(solution);
    }
    seen_ += solutions.size();
    listing_.report(prefix(rows), 1);
  }

  Listing& listing_;
  QueenColumns columns_{};
  std::size_t seen_ = 0;
};

void list_tightest(Listing& listing) { SortedGathering(listing).list(listing.board(), 0); }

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

}  // namespace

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
