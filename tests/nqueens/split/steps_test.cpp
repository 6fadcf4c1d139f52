// A walk is mirrored so that its searches fill two tables each.
#include <gtest/gtest.h>

#include "nqueens/solvers/split/counting/walker.hpp"

namespace nqueens::split {
namespace {

constexpr int kSize = 20;

std::size_t searches_of_black(std::vector<Step> steps) {
  find_siblings(steps, kBlack, Symmetry::kEven);
  return legs_of(steps, kBlack).size();
}

// Those that leave out no step.
std::vector<std::vector<Step>> some_whole_walks() {
  const Walks walks{Board(kSize)};
  std::vector<std::vector<Step>> found;
  for (Unit unit = 0; unit < walks.size(); unit += 7)
    if (auto steps = steps_of(walks.at(unit), kSize, Symmetry::kEven, kBlack);
        steps.size() == kSize)
      found.push_back(std::move(steps));
  return found;
}

TEST(SplitSteps, EachSearchHasASiblingIfTheOtherColourIsCheap) {
  int improved = 0;
  for (std::vector<Step>& steps : some_whole_walks()) {
    const std::size_t tables = legs_of(steps, kBlack).size(), before = searches_of_black(steps);
    mirror_for_siblings(steps, {{{1, true}, {0.01, false}}});
    ASSERT_LE(searches_of_black(steps), (tables + 1) / 2);
    improved += searches_of_black(steps) < before;
  }
  EXPECT_GT(improved, 100);
}

TEST(SplitSteps, NoTableOfADearColourIsFilledTwice) {
  for (std::vector<Step>& steps : some_whole_walks()) {
    const std::size_t tables = legs_of(steps, kWhite).size();
    mirror_for_siblings(steps, {{{1, true}, {100, false}}});
    ASSERT_LE(legs_of(steps, kWhite).size(), tables);
  }
}

TEST(SplitSteps, TheOtherRouteMirrorsEachStepOfACount) {
  const support::Isa isa = support::choose_isa("auto");
  const BoardState count(Board(24), Ranking::kRising, isa, {});
  const BoardState replay(Board(24), Ranking::kRising, isa,
                          {.least_bundle = 2000, .takes_other_route = true});
  int turned = 0;
  for (Unit unit = 0; unit < count.walks.size(); unit += 37) {
    const Walk walk = count.walks.at(unit);
    const std::vector steps = Layout(count, walk.k, walk.key).steps(count, walk);
    const std::vector others = Layout(replay, walk.k, walk.key).steps(replay, walk);
    ASSERT_EQ(steps.size(), others.size());
    for (std::size_t i = 0; i < steps.size(); ++i) {
      ASSERT_EQ(steps[i].turn, others[i].turn);
      ASSERT_NE(steps[i].is_mirrored, others[i].is_mirrored);
      turned += steps[i].is_mirrored != steps[i].turn % 2;
    }
  }
  EXPECT_GT(turned, 1000);
}

}  // namespace
}  // namespace nqueens::split
