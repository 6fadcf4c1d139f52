// SIMD backtracking with all eight symmetries. It shares no counting code with the colour split,
// so each checks the other.
#pragma once

#include <cstdint>
#include <stop_token>
#include <vector>

#include "nqueens/core/plan.hpp"

namespace nqueens {

// For boards up to N = 32. Ledgers store its units, as docs/ledger.md defines them.
std::unique_ptr<Plan> make_vector_plan(const Board& board, const support::Isa& isa);

struct VectorWork {
  Count units = 0, nodes = 0;
};

// The nodes come from a sample that is the same on every machine.
VectorWork estimate_vector_work(const Board& board);

// The kernel knows nothing of symmetry or units: it fills rows.
namespace vector {

constexpr int kMaxSize = 32;  // a row must fit a 32-bit lane

constexpr int kLookAhead = 7;  // rows; testing one costs far less than storing a board

// A bound on the memory of one search.
constexpr std::uint64_t kSearchBytes = 288 << 10;

// A row that has no queen yet, and the squares on which it may get one.
struct FreeRow {
  int index;
  std::uint32_t squares;
};

// From the top down. Together their squares lie in no more columns than there are rows.
using FreeRows = std::vector<FreeRow>;

// The ways to put a queen in each row so that no two attack each other. Throws Stopped.
Searched complete(const FreeRows& rows, const support::Isa& isa, const std::stop_token& stop);

}  // namespace vector
}  // namespace nqueens
