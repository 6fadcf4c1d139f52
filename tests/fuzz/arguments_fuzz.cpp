// Every reader of what users type on a command line, or into `inarow play`.
#include "nqueens/app/arguments.hpp"

#include <algorithm>

#include "fuzz/target.hpp"
#include "inarow/game/settings.hpp"
#include "nqueens/core/decimal.hpp"
#include "nqueens/run/share.hpp"
#include "support/text.hpp"

namespace arguments_fuzz {
namespace {

void fuzz(const std::string& input) {
  using namespace nqueens;

  // The two readers of decimals are written apart, and must agree.
  const auto number = accepted([&] { return support::parse_number(input, "N", 0, UINT64_MAX); });
  const auto count = read_count(input);
  require(count && *count <= UINT64_MAX ? number == count : !number);
  if (count) require(input.ends_with(to_string(*count)));

  if (const auto rows = accepted([&] { return support::parse_hex(input, "rows"); }))
    require(*rows == std::stoull(input, nullptr, 16));
  if (const auto seconds = accepted([&] { return support::parse_duration(input, "time"); }))
    require(0 < *seconds && *seconds < 1e9);
  if (const auto bytes = accepted([&] { return support::parse_bytes(input, "size"); }))
    require(0 < *bytes && *bytes <= std::uint64_t{1} << 62);
  if (const auto shard = accepted([&] { return parse_shard(input); }))
    require(shard->index < shard->count && shard->count <= kMaxUnits);
  if (const auto units = accepted([&] { return parse_units(input); }))
    require(units->first <= units->last && units->last < kMaxUnits);
  if (const auto sizes = accepted([&] { return parse_sizes(input); }))
    require(Board(sizes->first).size() <= Board(sizes->second.value_or(sizes->first)).size());
  if (const auto square = accepted([&] { return parse_square(input, "--block"); }))
    require(!Board(Board::kMaxSize).block(square->row, square->column).is_open());

  if (const auto rules = accepted([&] { return inarow::parse_size(input); }))
    require(inarow::checked(*rules) == *rules);
  if (const auto policy = accepted([&] { return inarow::parse_policy(input); }))
    require(name_of(*policy).size() == input.size());
  if (const auto cell = inarow::parse_cell(input)) require(std::min(cell->row, cell->column) >= 0);
}

FUZZ_TARGET(arguments)

}  // namespace
}  // namespace arguments_fuzz
