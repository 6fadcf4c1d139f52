// Makes a cover greedily. Any placement that is left seeds the next block, which takes others that
// share as many of the seed's diagonals as can be.
//
// Searching a whole family for each block would take quadratic time. So the same choice first draws
// a smaller pool from it, and that pool deals out only its best blocks and returns the rest:
//
//     family  --draws-->  pool of 2^18  --draws-->  pool of 2^13  --deals-->  blocks
//             <--60%----                <--60%----
#include "nqueens/solvers/split/families/cover.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>

#include "support/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nqueens/solvers/split/families/cover.cpp"
#include <hwy/foreach_target.h>

#include "nqueens/solvers/split/families/pool-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::split::HWY_NAMESPACE {
namespace {

using Index = Pool::Index;

// One more shared diagonal is worth a block that is only this full.
constexpr std::size_t kLeastBlock = 380;
constexpr std::size_t kSmallestPool = 1 << 13, kPoolRatio = 32;
constexpr double kReturned = 0.6;

// The placements of one block.
struct Group {
  Index first, size;  // in Dealer::members
  Cover::Summary summary;
};

class Dealer {
 public:
  Dealer(std::span<const Diagonals> placements, const std::stop_token& stop) : stop_(stop) {
    members.reserve(placements.size());
    Level family;
    family.pool.fill(placements);
    drain(family, 0);
  }

  std::vector<Group> groups;
  Buffer<Index> members;

 private:
  struct Level {
    Pool pool;
    Buffer<Diagonals> placements;
    Buffer<Index> origins;  // none for the family itself
    std::unique_ptr<Level> drawn;

    Index origin(Index i) const { return origins.empty() ? i : origins[i]; }
  };

  // Deals out blocks until at most `keep` placements are left.
  void drain(Level& level, std::size_t keep) {
    Pool& pool = level.pool;
    std::size_t few = kSmallestPool;
    while (2 * few * kPoolRatio < pool.size()) few *= kPoolRatio;
    while (pool.left() > keep) {
      poll(stop_);
      if (pool.size() <= 2 * kSmallestPool) {
        deal_block(level);
        continue;
      }
      const bool is_last = pool.left() <= few;
      const auto found = pool.find(is_last ? 0 : pool.choose(few / 2), few);
      Level& drawn = draw(level, found);
      drain(drawn, is_last ? keep : static_cast<std::size_t>(kReturned * found.size()));
      for (Index i = 0; i < found.size(); ++i) pool.remove_if(!drawn.pool.has(i), found[i]);
    }
  }

  static Level& draw(Level& level, std::span<const Index> found) {
    if (!level.drawn) level.drawn = std::make_unique_for_overwrite<Level>();
    Level& drawn = *level.drawn;
    Diagonals* placements = make_room(drawn.placements, found.size());
    Index* origins = make_room(drawn.origins, found.size());
    for (std::size_t i = 0; i < found.size(); ++i) {
      placements[i] = level.pool[found[i]];
      origins[i] = level.origin(found[i]);
    }
    drawn.pool.fill({placements, found.size()});
    return drawn;
  }

  void deal_block(Level& level) {
    Pool& pool = level.pool;
    const auto found = pool.find(pool.choose(kLeastBlock), kBlockBits);
    const auto first = static_cast<Index>(members.size());
    members.resize(first + found.size());
    Diagonals shared = ~Diagonals{0};
    for (Index* member = &members[first]; const Index i : found) {
      pool.remove_if(true, i);
      shared &= pool[i];
      *member++ = level.origin(i);
    }
    groups.push_back({first, static_cast<Index>(found.size()), {shared, 0}});
  }

  const std::stop_token& stop_;
};

// A partner is taken to use each diagonal as often as this family does.
void judge_weakness(std::span<Group> groups, std::span<const Diagonals> placements) {
  constexpr std::size_t kSample = 256;
  const std::size_t step = placements.size() / kSample + 1;
  const std::size_t most_taken = placements.size() / step + 1;
  const float share = 1.0F / static_cast<float>(most_taken + 1);  // so that no chance is zero
  std::array<float, 64> avoids;
  avoids.fill(1);
  for (std::size_t i = 0; i < placements.size(); i += step)
    for (Diagonals left = placements[i]; left;) avoids[pop_lowest(left)] -= share;
  for (Group& group : groups) {
    group.summary.weakness = 1.0F / static_cast<float>(group.size);
    for (Diagonals left = group.summary.shared; left;)
      group.summary.weakness *= avoids[pop_lowest(left)];
  }
}

}  // namespace

Cover cover_kernel(const Lists& lists, double streamable, const std::stop_token& stop) {
  const Placements& placements = lists.placements;
  auto [groups, members] = [&] {
    Dealer dealer(placements.diagonals, stop);
    return std::pair(std::move(dealer.groups), std::move(dealer.members));
  }();
  judge_weakness(groups, placements.diagonals);
  std::ranges::sort(groups, std::greater<>(), [](const Group& g) { return g.summary.weakness; });

  Cover cover;
  cover.range = lists.range;
  cover.rows = lists.rows;
  cover.columns = lists.columns;
  cover.streamable = static_cast<std::size_t>(std::ceil(streamable * groups.size()));
  // Blocks that were made together have much in common, which saves cache misses later too.
  std::ranges::sort(std::span(groups).subspan(cover.streamable), {}, &Group::first);
  cover.blocks.resize(groups.size());
  cover.summaries.resize(groups.size());
  cover.owners.assign(groups.size() * kBlockBits, 0);
  cover.codes.resize(cover.streamable * kBlockBits);
  for (std::size_t block = 0; block < groups.size(); ++block) {
    poll(stop);
    const auto own = std::span(members).subspan(groups[block].first, groups[block].size);
    fill_block(cover.blocks[block], own.size(),
               [&](std::size_t i) { return placements.diagonals[own[i]] | bit(kPresent); });
    std::array<Code, kBlockBits> unkept;
    Code* codes = block < cover.streamable ? &cover.codes[block * kBlockBits] : unkept.data();
    for (std::size_t i = 0; i < own.size(); ++i) codes[i] = placements.codes[own[i]];
    for (std::size_t i = 0; i < own.size(); ++i)
      cover.owners[block * kBlockBits + i] = codes[i] >> kListShift;
    cover.summaries[block] = groups[block].summary;
    if (block >= cover.streamable) cover.summaries[block].weakness = -1;
  }

  cover.index.resize((cover.streamable + kBlockBits - 1) / kBlockBits);
  for (std::size_t first = 0; first < cover.streamable; first += kBlockBits)
    fill_block(cover.index[first / kBlockBits],
               std::min<std::size_t>(kBlockBits, cover.streamable - first),
               [&](std::size_t i) { return cover.summaries[first + i].shared | bit(kPresent); });
  return cover;
}

}  // namespace nqueens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nqueens::split {

HWY_EXPORT(cover_kernel);

Cover make_cover(const support::Isa& isa, const Lists& lists, double streamable,
                 const std::stop_token& stop) {
  return SUPPORT_DISPATCH(isa, cover_kernel)(lists, streamable, stop);
}

}  // namespace nqueens::split
#endif
