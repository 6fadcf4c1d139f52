// The methods behind for_each_solution(). Each feeds a Listing in lexicographic order.
#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <span>
#include <stop_token>

#include "nqueens/solutions.hpp"

namespace nqueens {

// The caller's side of a listing. However that ends early, the method sees only a stop request.
class Listing {
 public:
  Listing(const Board& board, const SolutionVisitor& visit, const ListOptions& options);

  // Has `method` list the board, or in turn each piece of it that comes after `options.after`.
  void run(void (*method)(Listing&));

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

// All three work on the current oneTBB arena, and throw Stopped.
void list_reference(Listing& listing);
void list_bitmask(Listing& listing);
void list_tightest(Listing& listing);

}  // namespace nqueens
