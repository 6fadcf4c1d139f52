// Counts a random part of a walk by the kernels and by the plain search, for an audit.
//
// A fault may need a table of full size to show, and the plain search can afford only a few of its
// cells. So the kernels fill a whole stripe, and all other cells get the weight 0:
//
//                  even lists
//                . . x . . . x . .
//     odd lists  . . . . . . . . .        x: counted both ways
//                . . x . . . x . .
#include "nqueens/solvers/split/counting/walker.hpp"

#include "nqueens/solvers/split/units/recount.hpp"

namespace nqueens::split {
namespace {

// The plain count of what a cell of the tables stands for, at that turn of the walk.
Count search_cell(const BoardState& shared, const Walk& walk, int turn, bool is_mirrored, Half even,
                  Half odd, Odometer& odometer) {
  const int n = shared.board.size();
  const auto search = [&](std::uint64_t columns) {
    return recount_cell(shared.board, walk, walk.steps[turn], columns, odometer);
  };
  const std::uint64_t columns = lines_of(even, odd), mirror = reversed(columns, n);
  if (shared.symmetry == Symmetry::kOdd && half_of(mirror, 0) != even)
    return search(columns) + search(mirror);
  return search(is_mirrored ? mirror : columns);
}

}  // namespace

SpotCheck spot_check(const BoardState& shared, const Walk& walk, std::uint64_t seed,
                     Workspace& workspace, const std::stop_token& stop) {
  const Layout layout(shared, walk.k, walk.key);
  if (layout.lists[0] == 0 || layout.lists[1] == 0) return {};
  std::mt19937_64 random(seed);
  const auto turn = static_cast<int>(random() % walk.steps.size());
  // A count leaves out a row set that can have no solution, or that an earlier step stands for.
  const std::vector<Step> steps = layout.steps(shared, walk);
  const auto own = std::ranges::find(steps, turn, &Step::turn);
  std::optional<Step> step =
      own != steps.end() ? *own : step_at(walk, turn, shared.board.size(), shared.symmetry);
  Area area{};
  while (area[0].size() == 0) area = layout.stripe(static_cast<int>(random() % layout.stripes));

  std::array<std::vector<int>, 2> left, picked;
  for (const int parity : {0, 1})
    for (int list = area[parity].first; list < area[parity].last; ++list)
      left[parity].push_back(list);

  // The cells grow by an even list and an odd one in turn.
  SpotCheck check;
  Odometer odometer([&stop] { poll(stop); });
  for (int parity = 0; odometer.nodes() < shared.tuning.spot_nodes; parity ^= 1) {
    if (left[parity].empty()) parity ^= 1;
    if (left[parity].empty()) break;
    std::swap(left[parity][random() % left[parity].size()], left[parity].back());
    std::array<int, 2> cell{};
    cell[parity] = picked[parity].emplace_back(left[parity].back());
    left[parity].pop_back();
    for (const int crossing : picked[1 - parity]) {
      cell[1 - parity] = crossing;
      check.plain += search_cell(shared, walk, turn, step && step->is_mirrored,
                                 layout.columns.sets(kBlack, 0)[cell[0]],
                                 layout.columns.sets(kBlack, 1)[cell[1]], odometer);
    }
  }

  if (!step) return check;
  Stripe stripe(shared, layout, area, stop);
  stripe.weigh_only(picked);
  step->copies = 1;  // the plain search took just this row set
  check.fast = stripe.count(Leg(&*step, 1), workspace);
  return check;
}

}  // namespace nqueens::split
