// Turns a family into the blocks and bundles of a join.
//
// It makes the bundles greedily. Each takes the diagonal on which the most placements that are left
// can fill lanes, again and again while that leaves enough of them, and then those lanes from every
// list:
//
//     list 7    x x . x . x x . x x .  ->  | x x x x | x x x   |
//     list 8    . x . . . x . . . .    ->  too few, so they wait
//
// An x stands on those diagonals. These lanes are four wide.
#include "nqueens/solvers/split/kernels/join.hpp"

#include <algorithm>

#include "support/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nqueens/solvers/split/kernels/slices.cpp"
#include <hwy/foreach_target.h>

#include "nqueens/solvers/split/kernels/planes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::split::HWY_NAMESPACE {
namespace {

// One more shared diagonal is worth a lane that is only this full.
constexpr int kLeastLane = 6;

// The diagonals are chosen on a sample of the lists: every fourth, unless there are few.
constexpr std::size_t kSampleStep = 4, kFewLists = 64;

// Of so many placements of one list, those that get a lane. All do if the list has no others.
template <class Number>
HWY_INLINE Number in_lanes(Number count, Number all) {
  const Number rest = count % kLaneBits;
  return rest >= kLeastLane || count == all ? count : count - rest;
}

class Slicer {
 public:
  Slicer(Lists& lists, std::size_t least_bundle) : least_bundle_(least_bundle) {
    slices_.range = lists.range;
    slices_.longest_list = lists.longest;
    for (int list = lists.range.first; list < lists.range.last; ++list)
      if (lists.length(list) > 0)
        left_.push_back(
            {lists.placements.diagonals.data() + lists.start(list), lists.length(list), list});
    lanes_.reserve(lists.placements.size() / 4 * 5 + kLaneBits * left_.size() + kBlockBits +
                   lists.longest);
  }

  Slices slice(const std::stop_token& stop) && {
    while (!left_.empty()) {
      poll(stop);
      add_bundle(choose());
    }
    slices_.blocks.resize(lanes_.size() / kBlockBits);
    for (const Diagonals* first = lanes_.data(); Block& block : slices_.blocks) {
      fill_block(block, kBlockBits, [first](std::size_t i) { return first[i]; });
      first += kBlockBits;
    }
    return std::move(slices_);
  }

 private:
  // What is left of a list.
  struct Rest {
    Diagonals* placements;
    std::size_t size;
    int list;
    std::size_t taken = 0;  // by the bundle in hand

    // Moves so many placements that stand on all these diagonals. `to` needs room for every one.
    HWY_INLINE void move_out(Diagonals chosen, std::size_t wanted, Diagonals* to) {
      const Words all = hn::Set(kWords, chosen);
      Diagonals *kept = placements, *moved = to;
      const Diagonals *next = placements, *const end = placements + size;
      for (; end - next >= kWordsPerVector; next += kWordsPerVector) {
        const Words some = hn::LoadU(kWords, next);
        const auto fits = hn::Eq(hn::And(some, all), all);
        const Selection going(kWords, fits), staying(kWords, hn::Not(fits));
        going.store(some, moved);
        staying.store(some, kept);
        moved += going.count();
        kept += staying.count();
      }
      for (; next != end; ++next) {
        const bool fits = ((*moved = *kept = *next) & chosen) == chosen;
        moved += fits;
        kept += !fits;
      }
      std::copy(to + wanted, moved, kept);
      size -= wanted;
    }
  };

  // Of one list in the sample, and short enough for a byte to count it.
  struct Run {
    std::uint8_t size, all;
  };
  static constexpr std::size_t kLongestRun = 0xff / kLaneBits * kLaneBits;

  Diagonals choose() {
    const std::size_t step = std::min(kSampleStep, left_.size() / kFewLists + 1);
    runs_.clear();
    sample_.clear();
    for (std::size_t i = slices_.bundles.size() % step; i < left_.size(); i += step) {
      sample_.insert(sample_.end(), left_[i].placements, left_[i].placements + left_[i].size);
      for (std::size_t first = 0; first < left_[i].size; first += kLongestRun) {
        const auto size = static_cast<std::uint8_t>(std::min(kLongestRun, left_[i].size - first));
        runs_.push_back({size, size});
      }
    }
    for (Diagonals chosen = 0;;) {
      std::array<std::uint32_t, 64> scores = score();
      for (Diagonals each = chosen; each;) scores[slot_of(pop_lowest(each))] = 0;
      const auto best = std::ranges::max_element(scores);
      if (*best * step < least_bundle_) return chosen;
      const int diagonal = slot_of(static_cast<int>(best - scores.begin()));
      chosen |= bit(diagonal);
      narrow_sample(diagonal);
    }
  }

  // Where score() has a diagonal, and the reverse.
  static int slot_of(int diagonal) { return diagonal % 8 * 8 + diagonal / 8; }

  // For each diagonal, the placements of the sample on it that would get a lane.
  std::array<std::uint32_t, 64> score() const {
    std::array<std::uint32_t, 64> scores{};
    const Diagonals* placement = sample_.data();
    for (const Run run : runs_) {
      Bits sums;  // byte j of word b counts diagonal 8j + b
      for (Words& sum : sums.vectors) sum = hn::Zero(kWords);
      for (const Diagonals* last = placement + run.size; placement != last; ++placement)
        for (int v = 0; v < kVectorsPerPlane; ++v)
          sums.vectors[v] = hn::Add(
              sums.vectors[v],
              hn::And(hn::Shr(hn::Set(kWords, *placement), hn::Iota(kWords, v * kWordsPerVector)),
                      hn::Set(kWords, 0x0101010101010101)));
      Plane plane;
      sums.store(plane);
      const auto counts = std::bit_cast<std::array<std::uint8_t, 64>>(plane);
      for (int slot = 0; slot < 64; ++slot) scores[slot] += in_lanes(counts[slot], run.all);
    }
    return scores;
  }

  void narrow_sample(int diagonal) {
    Diagonals* const sample = sample_.data();
    std::size_t from = 0, to = 0;
    for (Run& run : runs_) {
      const std::size_t first = to;
      for (const std::size_t last = from + run.size; from < last; ++from) {
        sample[to] = sample[from];
        to += sample[from] >> diagonal & 1;
      }
      run.size = static_cast<std::uint8_t>(to - first);
    }
  }

  // It ends with a whole block if it can. The lanes beyond that wait for another bundle.
  void add_bundle(Diagonals chosen) {
    const auto fits = [chosen](Diagonals placement) { return (placement & chosen) == chosen; };
    const auto lanes_for = [](std::size_t size) { return (size + kLaneBits - 1) / kLaneBits; };
    std::size_t lanes = 0;
    for (Rest& rest : left_) {
      const std::size_t count = std::count_if(rest.placements, rest.placements + rest.size, fits);
      rest.taken = in_lanes(count, rest.size);
      lanes += lanes_for(rest.taken);
    }
    if (chosen != 0 && lanes > kBlockLanes) lanes -= lanes % kBlockLanes;

    const std::size_t first = lanes_.size();
    const std::size_t blocks = (lanes + kBlockLanes - 1) / kBlockLanes;
    slices_.bundles.push_back(
        {chosen, static_cast<int>(first / kBlockBits), static_cast<int>(lanes)});
    lanes_.resize(first + blocks * kBlockBits + slices_.longest_list);  // move_out() overshoots
    Diagonals* next = lanes_.data() + first;
    for (Rest& rest : left_) {
      const std::size_t own = std::min(lanes, lanes_for(rest.taken));
      const std::size_t taken = std::min(rest.taken, own * kLaneBits);
      if (taken > 0) rest.move_out(chosen, taken, next);
      std::fill(next + taken, next + own * kLaneBits, bit(kVacant));
      next += own * kLaneBits;
      lanes -= own;
      slices_.owners.insert(slices_.owners.end(), own, rest.list);
    }
    lanes_.resize(first + blocks * kBlockBits);
    std::fill(next, lanes_.data() + lanes_.size(), bit(kVacant));
    slices_.owners.resize(lanes_.size() / kLaneBits, slices_.range.first);
    std::erase_if(left_, [](const Rest& rest) { return rest.size == 0; });
  }

  std::size_t least_bundle_;
  std::vector<Rest> left_;
  Buffer<Diagonals> sample_;
  std::vector<Run> runs_;
  Buffer<Diagonals> lanes_;  // of all bundles so far
  Slices slices_;
};

}  // namespace

Slices slice_kernel(Lists& lists, std::size_t least_bundle, const std::stop_token& stop) {
  return Slicer(lists, least_bundle).slice(stop);
}

}  // namespace nqueens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nqueens::split {

HWY_EXPORT(slice_kernel);

Slices slice(const support::Isa& isa, Lists& lists, std::size_t least_bundle,
             const std::stop_token& stop) {
  return SUPPORT_DISPATCH(isa, slice_kernel)(lists, least_bundle, stop);
}

}  // namespace nqueens::split
#endif
