// Estimates the time and the subtotal of a walk from a random piece of it.
//
// A sample is some legs of one stripe, if there is time for that. Else it is one line of one step,
// which the search counts for both colours. A join shows its speed only on a whole stripe, so most
// draws take its time from the cost model, at the pace of the joins that the others have timed.
#include "nqueens/solvers/split/counting/walker.hpp"

#include <random>

#include "support/stopwatch.hpp"

namespace nqueens::split {
namespace {

class Sampler {
 public:
  Sampler(const BoardState& shared, const Walk& walk, int neighbours, std::uint64_t seed,
          Workspace& workspace, const std::stop_token& stop)
      : shared_(shared),
        layout_(shared, walk.k, walk.key),
        steps_(layout_.steps(shared, walk)),
        neighbours_(neighbours),
        random_(seed),
        workspace_(workspace),
        stop_(stop) {}

  Sample run(double seconds) {
    if (steps_.empty() || layout_.lists[0] == 0 || layout_.lists[1] == 0) return {};
    workspace_.forget_tables();
    const double leg = (layout_.table_seconds[0] + layout_.table_seconds[1]) / layout_.stripes;
    return leg <= seconds ? some_legs(seconds / leg) : one_line();
  }

 private:
  std::size_t pick(std::size_t choices) { return random_() % choices; }

  Sample some_legs(double affordable) {
    const Area area = layout_.stripe(static_cast<int>(pick(layout_.stripes)));
    if (area[0].size() == 0) return {};
    const Stripe stripe(shared_, layout_, area, stop_);
    const std::vector<Leg> legs = legs_of(steps_, layout_.heavy);
    const std::size_t all = legs.size(), first = pick(all);
    const auto taken = static_cast<std::size_t>(std::min(affordable, static_cast<double>(all)));
    // In a whole walk, the leg before has often left the light table behind.
    const Colour light = other(layout_.heavy);
    if (const Step* before = step_leaving(legs, first, light); before && taken < all)
      stripe.fill(light, *before, workspace_);

    Count total = 0;
    const double scale = static_cast<double>(all * layout_.stripes) / static_cast<double>(taken);
    Sample sample = time(scale, [&] {
      for (std::size_t turn = 0; turn < taken; ++turn)
        total += stripe.count(legs[(first + turn) % all], workspace_);
    });
    sample.count = scale * static_cast<double>(total);
    return sample;
  }

  Sample one_line() {
    const support::Stopwatch clock;
    const std::size_t turn = pick(steps_.size());
    const auto list = static_cast<int>(pick(layout_.lists[0]));
    const Step& step = steps_[turn];
    const auto steps = static_cast<double>(steps_.size());
    const Stripe line = lines(list, 1);

    Sample sample;
    for (const Colour colour : {kBlack, kWhite}) {
      const double tables = steps / steps_sharing(turn, colour);
      const Folding& folding = layout_.columns.folding(colour);
      const int timed = layout_.is_searched[colour] ? lines_worth_timing(colour) : 0;
      if (timed > 0) {
        const Stripe some = lines(list / timed * timed, timed);
        const int taken = std::min(timed, layout_.lists[0] - list / timed * timed);
        sample.seconds += time(tables * layout_.lists[0] / taken, [&] {
                            some.search(colour, step, folding, workspace_);
                          }).seconds;
      } else {
        const Sample join = time_join(colour, step, tables);
        sample.seconds += join.seconds;
        sample.saved_seconds += join.saved_seconds;
      }
      if (timed != 1 || folding.need(list) != Folding::Need::kWholeLine)
        line.search(colour, step, Folding(), workspace_);
    }
    sample.count =
        steps * layout_.lists[0] * step.copies * static_cast<double>(line.product(workspace_));
    workspace_.pace.on_draws += clock.seconds();
    return sample;
  }

  Stripe lines(int first, int most) const {
    const ListRange even{first, std::min(first + most, layout_.lists[0])};
    return {shared_, layout_, {even, ListRange{0, layout_.lists[1]}}, stop_};
  }

  // A short line takes longer alone than among others.
  int lines_worth_timing(Colour colour) const {
    constexpr double kLeastSeconds = 2e-3;
    const double wanted = kLeastSeconds / shared_.prices[layout_.k][colour].line_seconds();
    return static_cast<int>(std::clamp(wanted, 1.0, 64.0));
  }

  // Joins get a third of the time.
  Sample time_join(Colour colour, const Step& step, double tables) {
    JoinPace& pace = workspace_.pace;
    if (pace.expected == 0 || 3 * pace.on_joins < pace.on_draws) {
      Area area{};
      while (area[0].size() == 0) area = layout_.stripe(static_cast<int>(pick(layout_.stripes)));
      const support::Stopwatch clock;
      const Stripe stripe(shared_, layout_, area, stop_);
      const Sample timed = time(1, [&] { stripe.fill(colour, step, workspace_); });
      workspace_.forget_tables();
      pace.timed.seconds += timed.seconds;
      pace.timed.saved_seconds += timed.saved_seconds;
      pace.expected += layout_.table_seconds[colour] * area[0].size() / layout_.lists[0];
      pace.on_joins += clock.seconds();
    }
    const double scale = tables * layout_.table_seconds[colour] / pace.expected;
    return {.seconds = scale * pace.timed.seconds,
            .saved_seconds = scale * pace.timed.saved_seconds};
  }

  // The steps next to this one whose table of that colour is filled along with its own, and itself.
  int steps_sharing(std::size_t turn, Colour colour) const {
    const auto differs = [&](const Step& step) { return !steps_[turn].also_fills(step, colour); };
    const auto here = steps_.begin() + static_cast<std::ptrdiff_t>(turn);
    return static_cast<int>(
        std::find_if(here, steps_.end(), differs) -
        std::find_if(std::reverse_iterator(here), steps_.rend(), differs).base());
  }

  template <class Action>
  Sample time(double scale, Action action) {
    const Tiles::Bill& bill = workspace_.tiles.bill = {};
    const support::Stopwatch clock;
    action();
    const double counting = clock.seconds() - bill.spent;
    const double shared = building(bill, neighbours_);
    return {.seconds = scale * (counting + shared),
            .saved_seconds = scale * (building(bill, 1) - shared)};
  }

  // The part of these tiles' cost that falls on this work. One of odd lists serves every stripe.
  double building(const Tiles::Bill& bill, int neighbours) const {
    double seconds = 0;
    for (const Colour colour : {kBlack, kWhite}) {
      // Neighbouring walks have one half of their rows in common.
      const int lasting = shared_.symmetry == Symmetry::kEven ? other(colour) : colour;
      for (const int parity : {0, 1})
        seconds += bill.uncached[colour][parity] / (parity == 1 ? layout_.stripes : 1) /
                   joins_per_tile(parity == lasting, neighbours);
    }
    return seconds;
  }

  // A key has about as many walks as lists.
  double joins_per_tile(bool is_lasting, int neighbours) const {
    const int n = shared_.board.size(), lists = layout_.lists[1];
    if (shared_.symmetry == Symmetry::kNone) return is_lasting ? lists : 1;
    const bool is_even = shared_.symmetry == Symmetry::kEven;
    const double in_a_walk = is_even ? 2 : 1.5;
    if (is_lasting) return in_a_walk * std::min(neighbours, lists);
    // Neighbours turn the other half to each of its rotations, and on an even board flip it too.
    // The walks of the next key start again from the first half.
    const int keys = std::clamp(neighbours / lists, 1, std::max(1, lists / n));
    return in_a_walk * std::min(neighbours, is_even || keys > 1 ? n * keys : n / 2);
  }

  const BoardState& shared_;
  const Layout layout_;
  const std::vector<Step> steps_;
  const int neighbours_;
  std::mt19937_64 random_;
  Workspace& workspace_;
  const std::stop_token& stop_;
};

}  // namespace

Sample sample_walk(const BoardState& shared, const Walk& walk, double seconds, int neighbours,
                   std::uint64_t seed, Workspace& workspace, const std::stop_token& stop) {
  Sample sample = Sampler(shared, walk, neighbours, seed, workspace, stop).run(seconds);
  sample.count *= walk.multiplicity;
  return sample;
}

}  // namespace nqueens::split
