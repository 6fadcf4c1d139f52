// A table of one colour, the memory that it and the other kernels work in, and the product of two.
#pragma once

#include <sys/mman.h>
#include <algorithm>
#include <compare>
#include <cstddef>
#include <new>
#include <utility>
#include <vector>

#include "nqueens/count.hpp"
#include "support/simd/isa.hpp"

namespace nqueens::split {

// Aligns to a cache line, and leaves new elements unset: pages that are never written cost nothing.
template <class T>
struct BufferAllocator {
  using value_type = T;

  BufferAllocator() = default;
  template <class U>
  explicit BufferAllocator(const BufferAllocator<U>& /*other*/) {}

  T* allocate(std::size_t n) {
    void* memory = ::operator new(n * sizeof(T), alignment(n));
    // The joins read large buffers at random. It is only advice, so a refusal does no harm.
    if (is_large(n)) madvise(memory, n * sizeof(T), MADV_HUGEPAGE);
    return static_cast<T*>(memory);
  }

  void deallocate(T* memory, std::size_t n) { ::operator delete(memory, alignment(n)); }

  template <class U>
  void construct(U* place) {
    ::new (place) U;
  }

  bool operator==(const BufferAllocator&) const = default;

 private:
  static constexpr std::size_t kCacheLine = 64, kHugePage = 2 << 20;

  static bool is_large(std::size_t n) { return n * sizeof(T) >= 2 * kHugePage; }
  static std::align_val_t alignment(std::size_t n) {
    return std::align_val_t{is_large(n) ? kHugePage : kCacheLine};
  }
};

template <class T>
using Buffer = std::vector<T, BufferAllocator<T>>;

// Makes room for `size` elements. The old ones may be lost.
template <class T>
T* make_room(Buffer<T>& buffer, std::size_t size) {
  if (buffer.size() < size) {
    buffer = Buffer<T>();
    buffer.resize(size + size / 16);
  }
  return buffer.data();
}

template <class... Vectors>
std::size_t bytes_of(const Vectors&... vectors) {
  return (... + (vectors.capacity() * sizeof(typename Vectors::value_type)));
}

// A range of lists, by their positions in a sub-lattice's order of column sets.
struct ListRange {
  int first = 0, last = 0;

  int size() const { return last - first; }
  auto operator<=>(const ListRange&) const = default;
};

// Every sum of cells is proved to fit, given that no cell reaches this. It is checked.
constexpr std::uint32_t kCellLimit = 1 << 22;

// A number for each pair of a sliced list and a streamed one. The cells of one sliced list lie side
// by side. The joins call them a row, which is no row of the board.
class Table {
 public:
  static constexpr int kWidthStep = 32;  // the widest vector of lanes

  // Leaves the cells unset.
  void reshape(ListRange sliced, ListRange streamed) {
    sliced_ = sliced;
    streamed_ = streamed;
    stride_ = (streamed.size() + kWidthStep - 1) / kWidthStep * kWidthStep;
    size_ = sliced.size() * stride_;
    make_room(cells_, size_);
  }

  void clear() { std::fill_n(cells_.data(), size_, 0); }

  ListRange sliced() const { return sliced_; }
  ListRange streamed() const { return streamed_; }
  std::size_t stride() const { return stride_; }

  std::uint32_t* cells(int list) { return cells_.data() + (list - sliced_.first) * stride_; }
  const std::uint32_t* cells(int list) const {
    return cells_.data() + (list - sliced_.first) * stride_;
  }

 private:
  ListRange sliced_, streamed_;
  std::size_t stride_ = 0, size_ = 0;
  Buffer<std::uint32_t> cells_;
};

// A cell's weight is the lesser of its two lists': 1, 2 or 4.
struct Weights {
  std::vector<std::uint32_t> sliced;    // by list
  std::vector<std::uint32_t> streamed;  // from the table's first, and padded with 0 to its stride
};

// The sum of weight * a * b over all cells. Throws std::overflow_error at kCellLimit.
Count weighted_dot(const support::Isa& isa, const Weights& weights, const Table& a, const Table& b);

}  // namespace nqueens::split
