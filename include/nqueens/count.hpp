#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "nqueens/board.hpp"
#include "nqueens/errors.hpp"

namespace nqueens {

/// A number of solutions. Q(29) passes 2^64.
__extension__ using Count = unsigned __int128;

std::string to_string(Count count);

struct Progress {
  double fraction = 0;  ///< of the expected work, from 0 to 1
  std::uint64_t units_done = 0;
  std::uint64_t units_total = 0;
};

/// One of `count` even shares of a count, numbered from 0.
struct Shard {
  std::uint32_t index = 0;
  std::uint32_t count = 1;

  auto operator<=>(const Shard&) const = default;
};

struct CountOptions {
  std::string solver = "auto";  ///< or reference, first-row, bitmask, vector, split, tightest
  std::string isa = "auto";     ///< or avx512, avx2, sse4, ssse3, neon, scalar
  int threads = 0;              ///< 0: those of the caller's oneTBB arena
  std::uint64_t memory = 0;     ///< a limit in bytes; 0: what the process may use
  std::stop_token stop = {};    ///< cancels the count
  /// Called as work finishes, from any thread but never from two at once.
  std::function<void(const Progress&)> on_progress = {};
  int plan = 0;         ///< 2 has `split` reach the count by other sums; 0: the solver's first plan
  bool unique = false;  ///< also count up to rotation and reflection; needs an open board
  bool by_column = false;  ///< also count for each column of the first-row queen; takes no ledger
  /// A file that keeps finished work. The count resumes from it, with its solver and plan.
  std::optional<std::string> ledger = {};
  Shard shard = {};  ///< count only this share; needs a ledger
  /// Takes a line for the user, from any thread, such as that the file system has no locks.
  std::function<void(const std::string&)> on_warning = {};
  /// In place of a ledger, a folder that any number of processes and machines count in at once. The
  /// call makes it or joins it, and returns the count once every unit is there.
  std::optional<std::string> campaign = {};
};

struct CountResult {
  std::optional<Count> count;  ///< empty unless the whole board was counted
  Count partial_count = 0;     ///< the sum over the finished work
  std::string solver;
  std::string isa;
  int threads = 0;
  double seconds = 0;
  std::optional<Count> unique = {};   ///< if it was asked for, and there is a count
  std::vector<Count> by_column = {};  ///< likewise
  bool share_complete = false;        ///< all that was asked for is done, if only a shard
};

/// Counts the solutions on a board, and checks the total. Throws std::invalid_argument for options
/// that do not suit the board or the machine, or one of errors.hpp. Any number of counts may run at
/// once.
CountResult count(const Board& board, const CountOptions& options = {});

}  // namespace nqueens
