#include "nqueens/operations/statistics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

namespace nqueens {
namespace {

// The 97.5% point of Student's t: a table, then the start of Fisher's expansion.
double student_t(std::size_t degrees) {
  constexpr std::array kTable = {12.706, 4.303, 3.182, 2.776, 2.571};
  if (degrees <= kTable.size()) return kTable[degrees - 1];
  const double inverse = 1.0 / static_cast<double>(degrees);
  return 1.96 + inverse * (2.372 + inverse * (2.823 + inverse * 2.556));
}

}  // namespace

// Times and counts of subtrees have a long upper tail, so a sample that misses the tail is both too
// low and too sure of itself. The interval is therefore laid around the mean's logarithm, which
// reaches further up than down, and never below zero.
Interval mean_of(std::span<const double> draws) {
  const auto size = static_cast<double>(draws.size());
  const double mean = draws.empty() ? 0 : std::reduce(draws.begin(), draws.end()) / size;
  if (draws.size() < 2 || mean == 0) return {mean, 0, std::numeric_limits<double>::infinity()};

  double squares = 0;
  for (const double draw : draws) squares += (draw / mean - 1) * (draw / mean - 1);
  const double relative_error = std::sqrt(squares / (size - 1) / size);
  const double factor = std::exp(student_t(draws.size() - 1) * relative_error);
  return {mean, mean / factor, mean * factor};
}

}  // namespace nqueens
