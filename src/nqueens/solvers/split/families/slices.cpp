#include "nqueens/solvers/split/families/slices.hpp"

#include <algorithm>

#include "support/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nqueens/solvers/split/families/slices.cpp"
#include <hwy/foreach_target.h>

#include "nqueens/solvers/split/families/planes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::split::HWY_NAMESPACE {
namespace {

// The join filters the whole stream for each leaf, which pays only over several blocks.
constexpr std::size_t kLeafBlocks = 8;

// Sorts placements into a tree, by splitting on the most used diagonal again and again. They move
// in groups of one list, and every cut falls between two blocks, so the tree adds no padding.
class Slicer {
 public:
  explicit Slicer(Lists& lists) {
    Placements& placements = lists.placements;
    const std::size_t blocks = (placements.size() + kBlockBits - 1) / kBlockBits;
    placements.diagonals.resize(blocks * kBlockBits, kPadding);
    placements.codes.resize(blocks * kBlockBits, Code(lists.range.last - 1) << kListShift);
    diagonals_ = placements.diagonals.data();
    codes_ = placements.codes.data();
    slices_.range = lists.range;
    slices_.longest_list = lists.longest;
    slices_.blocks.resize(blocks);
    slices_.owners.resize(placements.size() / kLaneBits);
  }

  Slices slice() && {
    if (!slices_.blocks.empty()) add_node(0, slices_.blocks.size() * kBlockBits, bit(kVacant));
    for (const Diagonals* first = diagonals_; Block& block : slices_.blocks) {
      fill_block(block, kBlockBits, [first](std::size_t i) { return first[i]; });
      first += kBlockBits;
    }
    for (std::size_t lane = 0; lane < slices_.owners.size(); ++lane)
      slices_.owners[lane] = codes_[lane * kLaneBits] >> kListShift;
    return std::move(slices_);
  }

 private:
  void add_node(std::size_t first, std::size_t last, Diagonals inherited) {
    Diagonals shared = ~Diagonals{0};
    for (std::size_t i = first; i < last; ++i) shared &= diagonals_[i];
    const std::size_t node = slices_.tree.size();
    slices_.tree.push_back({.shared = shared & ~inherited,
                            .first_block = static_cast<int>(first / kBlockBits),
                            .last_block = static_cast<int>(last / kBlockBits)});
    if (last - first <= kLeafBlocks * kBlockBits) return;

    shared |= inherited;
    const int diagonal = most_used(first, last, shared | bit(kNoDiagonal));
    std::size_t middle = partition_groups(first, last, diagonal) / kBlockBits * kBlockBits;
    if (middle == first || middle == last) return;
    add_node(first, middle, shared);
    slices_.tree[node].right = static_cast<int>(slices_.tree.size());
    add_node(middle, last, shared);
  }

  // Judged from a sample that bytes can count.
  int most_used(std::size_t first, std::size_t last, Diagonals excluded) const {
    std::array<std::uint64_t, 8> sums{};  // byte j of sums[b] counts diagonal 8j + b
    const std::size_t step = (last - first + 254) / 255 | 1;
    for (std::size_t i = first; i < last; i += step)
      for (int b = 0; b < 8; ++b) sums[b] += diagonals_[i] >> b & 0x0101010101010101;
    std::array<int, 64> uses{};
    for (int d = 0; d < 64; ++d)
      uses[d] = excluded & bit(d) ? -1 : static_cast<int>(sums[d % 8] >> (d / 8 * 8) & 0xff);
    return static_cast<int>(std::ranges::max_element(uses) - uses.begin());
  }

  // Moves the placements on a diagonal to the front, and returns where they end.
  std::size_t partition(std::size_t first, std::size_t last, int diagonal) {
    for (std::size_t i = first; i < last; ++i) {
      std::swap(diagonals_[i], diagonals_[first]);
      first += diagonals_[first] >> diagonal & 1;
    }
    return first;
  }

  // The same in whole groups: what is left over of each list stays behind. Of a group's codes only
  // the first is kept up.
  std::size_t partition_groups(std::size_t first, std::size_t last, int diagonal) {
    Placements behind;
    std::size_t front = first;
    for (std::size_t start = first, end = first; start < last; start = end) {
      const Code code = codes_[start];
      while (end < last && codes_[end] >> kListShift == code >> kListShift) end += kLaneBits;
      const std::size_t taken = (partition(start, end, diagonal) - start) / kLaneBits * kLaneBits;
      behind.diagonals.insert(behind.diagonals.end(), diagonals_ + start + taken, diagonals_ + end);
      behind.codes.insert(behind.codes.end(), (end - start - taken) / kLaneBits, code);
      if (front < start) std::copy_n(diagonals_ + start, taken, diagonals_ + front);
      for (const std::size_t stop = front + taken; front < stop; front += kLaneBits)
        codes_[front] = code;
    }
    std::ranges::copy(behind.diagonals, diagonals_ + front);
    for (std::size_t group = 0; group < behind.codes.size(); ++group)
      codes_[front + group * kLaneBits] = behind.codes[group];
    return front;
  }

  Diagonals* diagonals_;
  Code* codes_;
  Slices slices_;
};

}  // namespace

Slices slice_kernel(Lists& lists) { return Slicer(lists).slice(); }

}  // namespace nqueens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nqueens::split {

HWY_EXPORT(slice_kernel);

Slices slice(const support::Isa& isa, Lists& lists) {
  return SUPPORT_DISPATCH(isa, slice_kernel)(lists);
}

}  // namespace nqueens::split
#endif
