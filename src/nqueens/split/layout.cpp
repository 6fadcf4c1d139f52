#include "nqueens/split/layout.hpp"

#include <algorithm>
#include <cstdlib>

#include "nqueens/run/plan.hpp"

namespace nqueens::split {
namespace {

// Padding claims every diagonal, so that it never spoils what its neighbours share.
constexpr Diagonals kPadding = ~bit(kNoDiagonal);

// Transposes eight 64 x 64 bit matrices side by side, by swapping ever smaller quarters.
void transpose(Block& block) {
  std::uint64_t mask = first_bits(32);
  for (int width = 32; width > 0; width /= 2, mask ^= mask << width) {
    for (int first = 0; first < 64; first += 2 * width) {
      for (int row = first; row < first + width; ++row) {
        Plane upper = block[row], lower = block[row + width];
        for (int word = 0; word < kBlockWords; ++word) {
          const std::uint64_t change = (upper.words[word] >> width ^ lower.words[word]) & mask;
          upper.words[word] ^= change << width;
          lower.words[word] ^= change;
        }
        block[row] = upper;
        block[row + width] = lower;
      }
    }
  }
}

// Builds the tree. Placements move in groups: lanes of one list, or single placements.
class Slicer {
 public:
  Slicer(Lists lists, Placements& placements, int group, int leaf_blocks)
      : group_(group), leaf_size_(leaf_blocks * kBlockBits) {
    const std::size_t size = (placements.size() + kBlockBits - 1) / kBlockBits * kBlockBits;
    const Code last_list = Code(lists.last - 1) << kListShift;
    placements.diagonals.resize(size, kPadding);
    placements.codes.resize(size, last_list);
    diagonals_ = placements.diagonals.data();
    codes_ = placements.codes.data();
    slices_.lists = lists;
    if (size > 0) add_node(0, size, kVacantBit);
    slices_.blocks.resize(size / kBlockBits);
    for (std::size_t b = 0; b < slices_.blocks.size(); ++b) {
      for (int i = 0; i < kBlockBits; ++i)
        slices_.blocks[b][i % 64].words[i / 64] = diagonals_[b * kBlockBits + i];
      transpose(slices_.blocks[b]);
    }
    slices_.owners.resize(size / group);
    for (std::size_t i = 0; i < slices_.owners.size(); ++i)
      slices_.owners[i] = codes_[i * group] >> kListShift;
  }

  Slices take() { return std::move(slices_); }

 private:
  static constexpr Diagonals kVacantBit = bit(kVacant);

  // The diagonal that most of a sample stand on.
  int busiest(std::size_t first, std::size_t last, Diagonals excluded) const {
    const std::size_t kSample = 255;
    std::array<int, 64> uses{};
    const std::size_t step = (last - first + kSample - 1) / kSample | 1;
    for (std::size_t i = first; i < last;) {
      // Byte j of sums[b] counts diagonal 8j + b.
      std::array<std::uint64_t, 8> sums{};
      for (int taken = 0; taken < 255 && i < last; ++taken, i += step)
        for (int b = 0; b < 8; ++b) sums[b] += diagonals_[i] >> b & 0x0101010101010101;
      for (int d = 0; d < 64; ++d) uses[d] += sums[d % 8] >> (d / 8 * 8) & 0xff;
    }
    for (int d = 0; d < 64; ++d)
      if (excluded & bit(d)) uses[d] = -1;
    return static_cast<int>(std::ranges::max_element(uses) - uses.begin());
  }

  // Moves the placements on a diagonal to the front, and returns where they end.
  std::size_t partition(std::size_t first, std::size_t last, int diagonal) {
    for (std::size_t i = first; i < last; ++i) {
      const Diagonals d = diagonals_[i];
      std::swap(diagonals_[i], diagonals_[first]);
      std::swap(codes_[i], codes_[first]);
      first += d >> diagonal & 1;
    }
    return first;
  }

  // The same in whole groups: a list's remainder stays behind.
  std::size_t partition_groups(std::size_t first, std::size_t last, int diagonal) {
    if (group_ == 1) return partition(first, last, diagonal);
    std::vector<Diagonals> rest;
    std::vector<Code> rest_codes;
    std::size_t front = first;
    for (std::size_t start = first, end = first; start < last; start = end) {
      const Code list = codes_[start];
      while (end < last && codes_[end] >> kListShift == list >> kListShift) end += group_;
      const std::size_t taken = (partition(start, end, diagonal) - start) / group_ * group_;
      rest.insert(rest.end(), diagonals_ + start + taken, diagonals_ + end);
      rest_codes.insert(rest_codes.end(), end - start - taken, list);
      std::copy_n(diagonals_ + start, taken, diagonals_ + front);
      std::fill_n(codes_ + front, taken, list);
      front += taken;
    }
    std::ranges::copy(rest, diagonals_ + front);
    std::ranges::copy(rest_codes, codes_ + front);
    return front;
  }

  void add_node(std::size_t first, std::size_t last, Diagonals inherited) {
    Diagonals shared = ~Diagonals{0};
    for (std::size_t i = first; i < last; ++i) shared &= diagonals_[i];
    const std::size_t node = slices_.tree.size();
    slices_.tree.push_back({.shared = shared & ~inherited,
                            .first_block = static_cast<int>(first / kBlockBits),
                            .last_block = static_cast<int>(last / kBlockBits)});
    if (last - first <= leaf_size_) return;
    shared |= inherited;
    Diagonals tried = shared | bit(kNoDiagonal);
    std::size_t taken = 0;
    const int kTries = 1;
    for (int t = 0; t < kTries && taken == 0; ++t) {
      const int diagonal = busiest(first, last, tried);
      tried |= bit(diagonal);
      taken = (partition_groups(first, last, diagonal) - first) / kBlockBits * kBlockBits;
    }
    if (taken == 0 || taken == last - first) {
      if (group_ > 1) return;
      taken = kBlockBits;
    }
    add_node(first, first + taken, shared);
    slices_.tree[node].right = static_cast<int>(slices_.tree.size());
    add_node(first + taken, last, shared);
  }

  std::size_t group_, leaf_size_;
  Diagonals* diagonals_;
  Code* codes_;
  Slices slices_;
};

}  // namespace

std::vector<std::uint32_t> generate(const Family& family, std::span<const Half> column_sets,
                                    Lists wanted, std::size_t limit, int step, Placements& out,
                                    const std::stop_token& stop) {
  out.diagonals.clear();
  out.codes.clear();
  std::vector<std::uint32_t> start = {0};
  for (int list = wanted.first; list < wanted.last && out.size() < limit; ++list) {
    poll(stop);
    const Code tag = static_cast<Code>(list) << kListShift;
    family.append_list(column_sets[list], tag, out);
    const std::size_t padded = (out.size() + step - 1) / step * step;
    out.diagonals.resize(padded, kPadding);
    out.codes.resize(padded, tag);
    start.push_back(static_cast<std::uint32_t>(padded));
  }
  return start;
}

std::size_t Stream::bytes() const {
  return bytes_of(start, placements.diagonals, placements.codes, dictionary.products);
}

std::size_t Slices::bytes() const { return bytes_of(blocks, tree, owners); }

Slices slice_by_lanes(Lists lists, Placements& placements) {
  const int leaf = 4;
  return Slicer(lists, placements, kLaneBits, leaf).take();
}

Slices slice_by_bits(Lists lists, Placements& placements) {
  return Slicer(lists, placements, 1, 1).take();
}

}  // namespace nqueens::split
